# The arrays of a case, which lie in plain files in C's order.

reversed(array) = ndims(array) < 2 ? array : permutedims(array, ndims(array):-1:1)

function read_array(folder, entry)
    array = Array{TYPES[entry["type"]]}(undef, reverse(entry["shape"])...)
    return reversed(read!(joinpath(folder, entry["file"]), array))
end

function read_case(folder, writer)
    case, entries = (parse_json(read(joinpath(folder, name), String)) for name in ("case.json", "arrays.json"))
    origin = get(case, "origin", [0, 0, 0])
    origin_of(field) = (own = origin isa Dict ? get(origin, field.key, get(origin, "_all_", [0, 0, 0])) : origin;
        Tuple(Int.(length(own) == 3 ? own[field.axes] : own)))
    return (;
        entries,
        arrays = Dict{String, Any}(name => read_array(folder, entry) for (name, entry) in entries),
        origins = Dict{String, Any}(field.key => origin_of(field) for field in fields_in_order(writer) if field.role == "field"),
        domain = Tuple(Int.(case["domain"])),
    )
end

function write_arrays(folder, case)
    for (name, entry) in case.entries
        write(joinpath(folder, entry["file"]), reversed(case.arrays[name]))
    end
end
