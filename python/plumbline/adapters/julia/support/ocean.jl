import KernelAbstractions
using KernelAbstractions: adapt
using Oceananigans
using Oceananigans.Architectures: on_architecture
using Oceananigans.Fields: Accumulation, reverse_accumulate!, reverse_cumsum!
using Oceananigans.Grids: OffsetArray, halo_size, topology
using Oceananigans.Utils: KernelParameters, launch!

export launch, window, window_of, copy_window!, Inside, accumulated

rounded_size(length) = length <= 20 ? 20 : 160cld(length, 160)

architecture() = backend() isa KernelAbstractions.CPU ? CPU() : GPU(backend())

"""
No halo may be wider than the grid, so that may be larger than the domain. Its size is part of its type, so one that is
`rounded` up saves much compiling.
"""
function grid_for(domain, halo; topology, flat, rounded)
    kinds = (bounded = (Bounded, Bounded, Bounded), periodic = (Periodic, Periodic, Periodic), mixed = (Periodic, Periodic, Bounded))
    kept = [axis for axis in 1:3 if !(flat && domain[axis] == 1 && halo[axis] == 0)]
    halo = Tuple(rounded && halo[axis] <= 12 ? 12 : max(halo[axis], 1) for axis in kept)
    size = Tuple(max(rounded ? rounded_size(domain[axis]) : domain[axis], halo[n]) for (n, axis) in enumerate(kept))
    topology = Tuple(axis in kept ? kinds[topology][axis] : Flat for axis in 1:3)
    return RectilinearGrid(architecture(); size, halo, topology, extent = map(_ -> 1, size))
end

ranges_in(grid, domain) = map(length -> 1:length, domain)

"A `Field`, with the location `Nothing` on each axis that it lacks. One with data dimensions is a plain array."
function on_grid(grid, padded, axes, data_dims)
    @nospecialize
    if !isempty(data_dims)
        offsets = [[-halo_size(grid)[axis] for axis in axes]..., map(_ -> 0, data_dims)...]
        return OffsetArray(on_architecture(architecture(), padded), offsets...)
    end
    field = Field{(axis in axes ? Center : Nothing for axis in 1:3)...}(grid, eltype(padded); boundary_conditions = nothing)
    copyto!(parent(field), reshape(padded, size(parent(field))))
    return field
end

function blank_field(grid, value, axes, data_dims)
    @nospecialize
    return on_grid(grid, padded_array(value, size(grid), halo_size(grid), axes, data_dims), axes, data_dims)
end

function field_of(grid, array, origin, axes)
    @nospecialize
    data_dims = size(array)[(length(axes) + 1):end]
    padded = padded_array(zero(eltype(array)), size(grid), halo_size(grid), axes, data_dims)
    return on_grid(grid, fill_padded!(padded, array, origin, axes, halo_size(grid)), axes, data_dims)
end

function store_back!(array, origin, axes, field, grid)
    @nospecialize
    padded = padded_array(zero(eltype(array)), size(grid), halo_size(grid), axes, size(array)[(length(axes) + 1):end])
    fill_from_padded!(array, origin, axes, copyto!(padded, Array(parent(field))), halo_size(grid))
end

function launch(kernel, grid, ranges, arguments...)
    @nospecialize
    any(isempty, ranges) && return
    points = ranges == ranges_in(grid, size(grid)) ? :xyz : KernelParameters(isempty(ranges) ? (1:1,) : ranges)
    launch!(architecture(), grid, points, kernel, map(as_argument, Any[arguments...])...)
    wait_for_kernels()
end

window_of(grid, ranges...) = map((range, length) -> range == 1:length ? Colon() : range, ranges, size(grid))
window(field, ranges...) = view(field, window_of(field.grid, ranges...)...)

function copy_window!(target, result, ranges...)
    @nospecialize
    copyto!(view(parent(target), map(.+, ranges, halo_size(target.grid))...), interior(result))
end

"A condition for a reduction."
struct Inside
    is::UnitRange{Int}
    js::UnitRange{Int}
    ks::UnitRange{Int}
end

(box::Inside)(i, j, k, grid, arguments...) = (i in box.is) & (j in box.js) & (k in box.ks)

"Along z, each without the point itself: on the faces where z is bounded, and else on the centres. With them comes how far the one above a point is from it."
function accumulated(op, field; forward)
    @nospecialize
    accumulate_into! = op == (+) ? (forward ? cumsum! : reverse_cumsum!) :
        (totals, terms; dims) -> (forward ? accumulate! : reverse_accumulate!)(op, totals, terms; dims)
    on_faces = topology(field.grid, 3) == Bounded
    on_faces && eltype(field) == eltype(field.grid) && return Field(Accumulation(accumulate_into!, field; dims = 3)), 1
    return accumulate_into!(Field{Center, Center, on_faces ? Face : Center}(field.grid, eltype(field)), field; dims = 3), Int(on_faces)
end
