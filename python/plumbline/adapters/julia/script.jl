# Puts together a script that needs only Julia and the package under test.

const IMPORTS = Dict(
    :loops => String[],
    :kernels => ["using KernelAbstractions: @kernel, @index, @Const"],
    :oceananigans => ["using KernelAbstractions: @kernel, @index", "using Oceananigans: Field, set!", "using Oceananigans.Operators"],
)

"The module `Support`: what all programs of one backend and device share."
function support_text(family, device)
    files = ["common", family == :oceananigans ? "ocean" : "plain"]
    family == :kernels && push!(files, "kernels")
    device == "jlarrays" && family == :oceananigans && push!(files, "ocean_jlarrays")
    family == :loops || push!(files, "device_$device")
    parts = (strip(read(joinpath(@__DIR__, "support", "$file.jl"), String)) for file in files)
    return "module Support\n\n" * join(parts, "\n\n") * "\n\nend\n"
end

tuple_text(values) = repr(Tuple(values))

"How far the program reaches beyond the domain on each axis, or -1 where only the arrays can tell."
function reach_of(writer)
    extents = [field.node["extent"] for field in fields_in_order(writer)]
    reach = [maximum((abs(extent[n]) for extent in extents for n in (2axis - 1, 2axis)); init = 0) for axis in 1:2]
    has_regions = any(node -> node["kind"] == "region", nodes_with("kind", writer.program))
    moves_in_k = any(access -> access["offset"][3] != 0 || !isnothing(access["level"]), accesses_in(writer.program))
    # On a narrow domain a region at one edge may reach past the other.
    return [(has_regions ? -reach .- 1 : reach); moves_in_k ? -1 - farthest_level(writer) : 0]
end

farthest_level(writer) = maximum(access -> abs(access["offset"][3]), accesses_in(writer.program); init = 0)

function declaration(writer, field)
    field.role == "scalar" && return "$(field.name) = arrays[$(repr(field.key))][]"
    axes = tuple_text(field.axes)
    field.role == "field" && return "$(field.name) = field_of(grid, arrays[$(repr(field.key))], origins[$(repr(field.key))], $axes)"
    fill = isnothing(field.node["fill"]) ? zero(field.type) : convert(field.type, constant_of(field.node["fill"]))
    return "$(field.name) = blank_field(grid, $(number_text(fill)), $axes, $(tuple_text(field.data_dims)))"
end

function grid_options(writer)
    writer.family == :kernels && return "; workgroup = $(writer.options["workgroup"] == "small" ? "(3, 2, 2)" : "nothing")"
    writer.family == :oceananigans || return ""
    return "; topology = :$(writer.options["topology"]), flat = $(writer.options["flat"] == "yes"), rounded = $(writer.options["size"] == "rounded")"
end

"It defines `run!(arrays, origins, domain)`, which changes the arrays in place, and leaves its stages in `writer`."
function run_text!(writer)
    fields = filter(field -> field.role != "scan-local", fields_in_order(writer))
    given = filter(field -> field.role == "field", fields)
    layouts = join(("$(repr(field.key)) => $(tuple_text(field.axes))" for field in given), ", ")
    reach = reach_of(writer)
    least = tuple_text(each < 0 ? -1 - each : each for each in reach)
    body = [
        "halo = halo_for(arrays, origins, domain, Dict($layouts); least = $least, whole = $(tuple_text(reach .< 0)))";
        "grid = grid_for(domain, halo$(grid_options(writer)))";
        "is, js, ks = ranges_in(grid, domain)";
        [declaration(writer, field) for field in fields];
        computation_lines!(writer);
        ["store_back!(arrays[$(repr(each.key))], origins[$(repr(each.key))], $(tuple_text(each.axes)), $(each.name), grid)" for each in given]
    ]
    return join(block("function run!(arrays, origins, domain)", ["@nospecialize"; body]), "\n")
end

with_imports(writer, parts) = join([join([IMPORTS[writer.family]; "using .Support"], "\n"); parts], "\n\n") * "\n"

function program_text(writer)
    run = run_text!(writer)
    return with_imports(writer, [writer.definitions; run])
end

whole_text(writer) = support_text(writer.family, get(writer.options, "device", "cpu")) * "\n" * program_text(writer)

function array_text(array)
    allequal(reinterpret(UInt8, [each]) for each in array) && !isempty(array) && return "fill($(number_text(first(array))), $(size(array)))"
    return "reshape($(eltype(array))[$(join(map(each -> each isa Signed ? string(each) : repr(each), array), ", "))], $(size(array)))"
end

"It exits with 0 only if the fault is gone. `expected` names a point that was wrong, or is nothing."
function showing_text(writer, case, expected)
    arrays = ["    $(repr(name)) => $(array_text(array))," for (name, array) in sort(collect(case.arrays); by = first)]
    origins = join(("$(repr(name)) => $(repr(origin))" for (name, origin) in sort(collect(case.origins); by = first)), ", ")
    lines = ["# Seen with $(version_of(writer.family)).", whole_text(writer), "arrays = Dict{String, Any}(", arrays..., ")"]
    push!(lines, "run!(arrays, Dict($origins), $(repr(case.domain)))")
    isnothing(expected) && return join(lines, "\n") * "\n"
    number(key) = repr(get(NOT_FINITE, expected[key], expected[key]))
    index = join(expected["index"] .+ 1, ", ")
    push!(lines, "", "actual = arrays[$(repr(expected["field"]))][$index]")
    push!(lines, "println($(repr("$(expected["field"])[$index] is ")), actual, $(repr(" and should be $(number("value"))")))")
    push!(lines, "exit($(number("least")) <= actual <= $(number("greatest"))$(expected["may_be_nan"] ? " || isnan(actual)" : "") ? 0 : 1)")
    return join(lines, "\n") * "\n"
end
