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

"`padded` is a copy, and is cleared. Its padding must still be zeros."
function fill_from_padded!(array, origin, axes, padded, halo)
    @nospecialize
    own, other = shared_part(array, origin, axes, padded, halo)
    ndims(array) == 0 && return array[] = padded[1]
    array[own...] = padded[other...]
    fill!(view(padded, other...), zero(eltype(padded)))
    iszero(padded) || error("something was written outside an array")
end

function padded_array(value, lengths, halo, axes, data_dims)
    shape = [[lengths[axis] + 2halo[axis] for axis in axes]..., data_dims...]
    return fill(value, (isempty(shape) ? [1] : shape)...)
end
