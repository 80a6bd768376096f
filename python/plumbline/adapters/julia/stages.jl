# Cuts a program into stages, each of which is a nest of loops or a kernel, and writes the calls of them.

"The range of a statement on I or J."
function range_on(axis, extent)
    lo, hi = extent[(2axis - 1):(2axis)]
    return lo == hi == 0 ? RANGES[axis] : "widened($(RANGES[axis]), $lo, $hi)"
end

hull(statements) = [(isodd(n) ? minimum : maximum)(each["extent"][n] for each in statements) for n in 1:4]
columns_of(extent) = Dict(axis => range_on(axis, extent) for axis in 1:2)

function levels_of(own)
    start, stop = own["start"], own["end"]
    is_whole = !start["from_end"] && stop["from_end"] && start["offset"] == stop["offset"] == 0
    return is_whole ? "ks" : "between($(bound_on("ks", start)), $(bound_on("ks", stop)))"
end

"The variables of the caller that `lines` use."
function arguments_of(writer, lines, own_indices)
    words = Set(found.match for line in lines for found in eachmatch(r"\w+", line))
    names = [field.name for field in fields_in_order(writer) if field.role != "scan-local"]
    return filter(name -> name in words && !(name in own_indices), [names; "scratch"; "totals"; "above"; "grid"; RANGES...; "levels"; "k"])
end

"""
Defines a stage that runs `lines` on `ranges`, which are by axis, and gives its call. `written` are the fields that it
stores in.
"""
function stage!(writer, ranges, lines, written)
    axes = sort(collect(keys(ranges)))
    indices = INDICES[axes]
    loops_over_k = any(line -> occursin(r"^\s*for k in", line), lines)
    arguments = arguments_of(writer, lines, loops_over_k ? (indices..., "k") : indices)
    name = "stage$(length(writer.definitions) + 1)!"
    push!(writer.definitions, join(definition(writer, name, arguments, indices, lines, written), "\n"))
    box = "(" * join([ranges[axis] for axis in axes], ", ") * (length(axes) == 1 ? ",)" : ")")
    listed = join([box; arguments], ", ")
    return [writer.family == :loops ? "$name($listed)" : "launch($name, grid, $listed)"]
end

function definition(writer, name, arguments, indices, lines, written)
    if writer.family == :loops
        nest = join(("$index in point[$n]" for (n, index) in reverse(collect(enumerate(indices)))), ", ")
        return block("function $name($(join(["point"; arguments], ", ")))", isempty(indices) ? lines : block("for $nest", lines))
    end
    unpacked = join(indices, ", ") * (length(indices) == 1 ? "," : "")
    if writer.family == :oceananigans
        start = isempty(indices) ? [] : ["$unpacked = @index(Global, NTuple)"]
        return block("@kernel function $name($(join(arguments, ", ")))", [start; lines])
    end
    constant = Set(field.name for field in values(writer.fields) if is_array(field) && !(field.key in written))
    listed = [is_on(writer, "const") && each in constant ? "@Const($each)" : each for each in arguments]
    start = isempty(indices) ? [] : ["point = @index(Global, NTuple)", "$unpacked = point .+ shift"]
    return block("@kernel function $name($(join(["shift"; listed], ", ")))", [start; lines])
end

"Statements that run on less than `extent` are guarded."
function guarded_lines(writer, statements, extent)
    return reduce(vcat, map(statements) do statement
        own = statement["extent"]
        tests = ["$(INDICES[axis]) in $(range_on(axis, own))" for axis in 1:2 if range_on(axis, own) != range_on(axis, extent)]
        isempty(tests) ? lines_of(writer, statement) : block("if $(join(tests, " && "))", lines_of(writer, statement))
    end)
end

"`around` puts the lines of a point into those of the stage."
function pointwise!(writer, statements, levels = nothing; around = identity)
    extent = hull(statements)
    ranges = isnothing(levels) ? columns_of(extent) : merge(columns_of(extent), Dict(3 => levels))
    return stage!(writer, ranges, around(guarded_lines(writer, statements, extent)), written_in(statements))
end

"Runs of statements that can share a stage. One that `stands_alone` has its own."
function groups_of(statements, stands_alone = _ -> false)
    groups = Vector{Any}[]
    for statement in statements
        joins = !isempty(groups) && !stands_alone(statement) && !stands_alone(last(groups)[1]) &&
            !spans_columns([last(groups); statement])
        joins ? push!(last(groups), statement) : push!(groups, Any[statement])
    end
    return groups
end

function scan!(writer, scan)
    locals = [field for field in fields_in(writer, scan) if field.role == "scan-local"]
    start = ["$(field.name) = $(number_text(zero(field.type)))" for field in locals]
    sweep = block("for k in $(scan["forward"] ? "levels" : "reverse(levels)")", lines_of(writer, scan["steps"]["level"]))
    return stage!(writer, columns_of(scan["extent"]), [start; lines_of(writer, scan["steps"]["start"]); sweep], written_in(scan))
end

const COMBINERS = Dict("reduce_sum" => ["+"], "reduce_min" => ["min"], "reduce_max" => ["max"], "reduce_min_max" => ["min", "max"])

identity_of(op, type) = op == "+" ? zero(type) : op == "min" ? typemax(type) : typemin(type)
reduced_axes(reduction) = [n for (n, axis) in enumerate("IJK") if axis in reduction["over"]]

function reduction!(writer, reduction)
    type, over, ops = type_of(reduction["value"]), reduced_axes(reduction), COMBINERS[reduction["op"]]
    ranges = ("is", "js", "levels")
    lines = ["term1 = $(bare(expression(writer, reduction["value"])))"]
    append!(lines, op == "+" ? "total$n += term1" : "total$n = $op(total$n, term1)" for (n, op) in enumerate(ops))
    for axis in over
        lines = block("for $(INDICES[axis]) in $(ranges[axis])", lines)
    end
    start = ["total$n = $(number_text(identity_of(op, type)))" for (n, op) in enumerate(ops)]
    stores = map(enumerate(reduction["targets"])) do (n, key)
        "$(element(writer, at_point(key))) = $(bare(converted("total$n", type, writer.fields[key].type)))"
    end
    kept = Dict{Int, String}(axis => ranges[axis] for axis in 1:3 if !(axis in over))
    return stage!(writer, kept, [start; lines; stores], reduction["targets"])
end

function parallel_block!(writer, statements)
    stands_alone(statement) = statement["kind"] in ("scan", "reduce") || fits_ocean_operation(writer, statement)
    return reduce(vcat, map(groups_of(statements, stands_alone)) do group
        first = group[1]
        first["kind"] == "scan" && return @something ocean_accumulation!(writer, first) scan!(writer, first)
        first["kind"] == "reduce" && return @something ocean_reduction!(writer, first) reduction!(writer, first)
        stands_alone(first) ? ocean_operation(writer, first) : pointwise!(writer, group, "levels")
    end)
end

"Where a level needs its neighbours' last one, the caller goes through the levels."
function sweep!(writer, statements, order)
    head = "for k in $(order == "forward" ? "levels" : "reverse(levels)")"
    spans_columns(statements) || return pointwise!(writer, statements; around = lines -> block(head, lines))
    return block(head, reduce(vcat, pointwise!(writer, group) for group in groups_of(statements)))
end

function computation_lines!(writer)
    lines = String[]
    for computation in writer.program["computations"], own in computation["blocks"]
        isempty(own["body"]) && continue
        order = computation["order"]
        push!(lines, "levels = $(levels_of(own))")
        append!(lines, order == "parallel" ? parallel_block!(writer, own["body"]) : sweep!(writer, own["body"], order))
    end
    return lines
end
