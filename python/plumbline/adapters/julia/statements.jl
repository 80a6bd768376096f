# Statements at one point, as lines.

indented(lines) = ["    " * line for line in lines]
block(head, lines) = [head; indented(lines); "end"]
lines_of(writer, body::Vector) = reduce(vcat, (lines_of(writer, statement) for statement in body); init = String[])

"Where a bound lies on the axis that has that range."
bound_on(range, bound) = bound["from_end"] ? plus("last($range)", bound["offset"] + 1) : plus("first($range)", bound["offset"])

at_point(key) = Dict("field" => key, "offset" => [0, 0, 0], "level" => nothing, "absolute" => false, "indices" => [])

function assignment(writer, target, value)
    left = element(writer, target)
    is_update = value["op"] in ("+", "-", "*", "/") && get(value["operands"][1], "access", nothing) == target
    is_update && return "$left $(value["op"])= $(bare(expression(writer, value["operands"][2])))"
    return "$left = $(bare(expression(writer, value)))"
end

function for_loop(writer, loop)
    start, stop, step = (converted(expression(writer, each), type_of(each), Int64) for each in loop["range"])
    round = "round$(length(nodes_with("counter", loop)))"
    counter = writer.fields[loop["counter"]]
    store = "$(element(writer, at_point(counter.key))) = $(bare(converted(round, Int64, counter.type)))"
    range = step == "1" ? "$start:($stop - 1)" : "$start:$step:($stop - sign($(bare(step))))"
    return block("for $round in $range", [store; lines_of(writer, loop["body"])])
end

function region_test(region)
    tests = String[]
    for axis in 1:2, (bound, sign) in zip(region[INDICES[axis]], (">=", "<"))
        isnothing(bound) || push!(tests, "$(INDICES[axis]) $sign $(bound_on(RANGES[axis], bound))")
    end
    return isempty(tests) ? "true" : join(tests, " && ")
end

function lines_of(writer, statement::Dict)
    kind = statement["kind"]
    kind == "assign" && return [assignment(writer, statement["target"], statement["value"])]
    kind == "for" && return for_loop(writer, statement)
    body = lines_of(writer, statement["body"])
    kind == "region" && return block("if $(region_test(statement))", body)
    lines = block("$kind $(bare(expression(writer, statement["condition"])))", body)
    isempty(get(statement, "else", [])) && return lines
    return [lines[1:(end - 1)]; block("else", lines_of(writer, statement["else"]))]
end
