grid_for(domain, halo; workgroup = nothing) = (; domain, halo, workgroup)
ranges_in(grid, domain) = map((length, halo) -> (halo + 1):(halo + length), domain, grid.halo)

on_device(array) = array

blank_field(grid, value, axes, data_dims) = on_device(padded_array(value, grid.domain, grid.halo, axes, data_dims))

function field_of(grid, array, origin, axes)
    padded = padded_array(zero(eltype(array)), grid.domain, grid.halo, axes, size(array)[(length(axes) + 1):end])
    return on_device(fill_padded!(padded, array, origin, axes, grid.halo))
end

store_back!(array, origin, axes, field, grid) = fill_from_padded!(array, origin, axes, Array(field), grid.halo)
