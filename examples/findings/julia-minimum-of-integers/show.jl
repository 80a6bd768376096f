# Seen with Julia 1.12.5, Oceananigans 0.110.19, KernelAbstractions 0.9.41.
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
    launch!(architecture(), grid, points, kernel, map(as_argument, arguments)...)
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

backend() = KernelAbstractions.CPU()
as_argument(argument) = argument
wait_for_kernels() = KernelAbstractions.synchronize(backend())

end

using KernelAbstractions: @kernel, @index
using Oceananigans: Field, set!
using Oceananigans.Operators
using .Support

@kernel function stage1!(scratch)
    i, j, k = @index(Global, NTuple)
    scratch[i, j, k] = 1
end

@kernel function stage2!(out, totals)
    i, j = @index(Global, NTuple)
    out[i, j] = Float64(totals[i, j, 1])
end

@kernel function stage3!(out, levels)
    i, j = @index(Global, NTuple)
    total1 = 9223372036854775807
    for k in levels
        term1 = 1
        total1 = min(total1, term1)
    end
    out[i, j] = Float64(total1)
end

function run!(arrays, origins, domain)
    @nospecialize
    halo = halo_for(arrays, origins, domain, Dict("out" => (1, 2)); least = (0, 0, 0), whole = (false, false, false))
    grid = grid_for(domain, halo; topology = :bounded, flat = true, rounded = true)
    is, js, ks = ranges_in(grid, domain)
    out = field_of(grid, arrays["out"], origins["out"], (1, 2))
    levels = ks
    if isempty(levels)
        launch(stage3!, grid, (is, js), out, levels)
    else
        scratch = blank_field(grid, 0, (1, 2, 3), ())
        launch(stage1!, grid, (is, js, levels), scratch)
        totals = minimum(window(scratch, is, js, levels); dims = (3,))
        launch(stage2!, grid, (is, js), out, totals)
    end
    store_back!(arrays["out"], origins["out"], (1, 2), out, grid)
end

arrays = Dict{String, Any}(
    "out" => fill(0.0, (1, 1)),
)
run!(arrays, Dict("out" => (0, 0)), (1, 1, 1))
