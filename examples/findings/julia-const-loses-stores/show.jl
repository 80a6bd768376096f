# Seen with Julia 1.12.5, KernelAbstractions 0.9.41.
module Support

export widened, between, remainder, erf, erfc, gamma, halo_for, grid_for, ranges_in, field_of, blank_field, store_back!

widened(range, lo, hi) = (first(range) + lo):(last(range) + hi)
between(start, stop) = start:(stop - 1)

# `mod` would throw on a zero divisor whose result the program goes on to drop.
remainder(a, b) = iszero(b) ? a : mod(a, b)

# Base lacks these. The `tgamma` of the OpenLibm that comes with Julia is off by hundreds of ulp.
for (name, symbol) in (:erf => "erf", :erfc => "erfc", :gamma => "tgamma"), (T, suffix) in (Float64 => "", Float32 => "f")
    @eval $name(x::$T) = ccall(($(symbol * suffix), "libm.so.6"), $T, ($T,), x)
end

"All fields get one halo. On an axis that is `whole` it holds all of each array."
function halo_for(arrays, origins, domain, layouts; least, whole)
    halo = collect(least)
    for (name, axes) in layouts, (n, axis) in enumerate(axes)
        before = origins[name][n]
        whole[axis] && (halo[axis] = max(halo[axis], before, size(arrays[name], n) - before - domain[axis]))
    end
    return Tuple(halo)
end

"The indices of the part that an array shares with a padded one, in each."
function shared_part(array, origin, axes, padded, halo)
    own, other = Any[Colon() for _ in 1:ndims(array)], Any[Colon() for _ in 1:ndims(array)]
    for (n, axis) in enumerate(axes)
        other[n] = intersect((1:size(array, n)) .+ (halo[axis] - origin[n]), 1:size(padded, n))
        own[n] = other[n] .- (halo[axis] - origin[n])
    end
    return own, other
end

function fill_padded!(padded, array, origin, axes, halo)
    @nospecialize
    own, other = shared_part(array, origin, axes, padded, halo)
    ndims(array) == 0 ? (padded[1] = array[]) : (padded[other...] = array[own...])
    return padded
end

function fill_from_padded!(array, origin, axes, padded, halo)
    @nospecialize
    own, other = shared_part(array, origin, axes, padded, halo)
    ndims(array) == 0 ? (array[] = padded[1]) : (array[own...] = padded[other...])
end

function padded_array(value, lengths, halo, axes, data_dims)
    shape = [[lengths[axis] + 2halo[axis] for axis in axes]..., data_dims...]
    return fill(value, (isempty(shape) ? [1] : shape)...)
end

grid_for(domain, halo; workgroup = nothing) = (; domain, halo, workgroup)
ranges_in(grid, domain) = map((length, halo) -> (halo + 1):(halo + length), domain, grid.halo)

on_device(array) = array

blank_field(grid, value, axes, data_dims) = on_device(padded_array(value, grid.domain, grid.halo, axes, data_dims))

function field_of(grid, array, origin, axes)
    padded = padded_array(zero(eltype(array)), grid.domain, grid.halo, axes, size(array)[(length(axes) + 1):end])
    return on_device(fill_padded!(padded, array, origin, axes, grid.halo))
end

store_back!(array, origin, axes, field, grid) = fill_from_padded!(array, origin, axes, Array(field), grid.halo)

import KernelAbstractions
using KernelAbstractions: adapt

export launch

on_device(array::Array) = adapt(backend(), array)

function launch(kernel, grid, ranges, arguments...)
    @nospecialize
    any(isempty, ranges) && return
    ndrange = isempty(ranges) ? (1,) : length.(ranges)
    own = isnothing(grid.workgroup) ? kernel(backend()) : kernel(backend(), grid.workgroup[1:length(ndrange)])
    own(first.(ranges) .- 1, map(as_argument, arguments)...; ndrange)
    wait_for_kernels()
end

backend() = KernelAbstractions.CPU()
as_argument(argument) = argument
wait_for_kernels() = KernelAbstractions.synchronize(backend())

end

using KernelAbstractions: @kernel, @index, @Const
using .Support

@kernel function stage1!(shift, out, @Const(a), levels)
    point = @index(Global, NTuple)
    i, j = point .+ shift
    for k in levels
        out[i, j] -= a[i, j, k]
    end
end

function run!(arrays, origins, domain)
    @nospecialize
    halo = halo_for(arrays, origins, domain, Dict("out" => (1, 2), "a" => (1, 2, 3)); least = (0, 0, 0), whole = (false, false, false))
    grid = grid_for(domain, halo; workgroup = nothing)
    is, js, ks = ranges_in(grid, domain)
    out = field_of(grid, arrays["out"], origins["out"], (1, 2))
    a = field_of(grid, arrays["a"], origins["a"], (1, 2, 3))
    levels = ks
    launch(stage1!, grid, (is, js), out, a, levels)
    store_back!(arrays["out"], origins["out"], (1, 2), out, grid)
    store_back!(arrays["a"], origins["a"], (1, 2, 3), a, grid)
end

arrays = Dict{String, Any}(
    "a" => fill(1.0, (1, 1, 2)),
    "out" => fill(0.0, (1, 1)),
)
run!(arrays, Dict("a" => (0, 0, 0), "out" => (0, 0)), (1, 1, 2))

actual = arrays["out"][1, 1]
println("out[1, 1] is ", actual, " and should be -2.0")
exit(-2.0 <= actual <= -2.0 ? 0 : 1)
