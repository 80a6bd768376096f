import KernelAbstractions
using KernelAbstractions: adapt

export launch

on_device(array::Array) = adapt(backend(), array)

function launch(kernel, grid, ranges, arguments...)
    @nospecialize
    any(isempty, ranges) && return
    ndrange = isempty(ranges) ? (1,) : length.(ranges)
    own = isnothing(grid.workgroup) ? kernel(backend()) : kernel(backend(), grid.workgroup[1:length(ndrange)])
    own(first.(ranges) .- 1, map(as_argument, Any[arguments...])...; ndrange)
    wait_for_kernels()
end
