# The statements that Oceananigans has words of its own for. Each function here declines what does not fit.

const OCEAN_FUNCTIONS = split("+ - * / ** % negate sqrt sin cos exp tanh abs log10 log tan sinh cosh")
const DIFFERENCES = ("δxᶜᵃᵃ", "δyᵃᶜᵃ", "δzᵃᵃᶜ"), ("δxᶠᵃᵃ", "δyᵃᶠᵃ", "δzᵃᵃᶠ")
const MEANS = ("ℑxᶜᵃᵃ", "ℑyᵃᶜᵃ", "ℑzᵃᵃᶜ"), ("ℑxᶠᵃᵃ", "ℑyᵃᶠᵃ", "ℑzᵃᵃᶠ")

is_ocean_field(writer, field) = writer.family == :oceananigans && is_array(field) && isempty(field.data_dims)
is_on_domain(statement) = all(==(0), statement["extent"])

"The access of a read of a whole field at constant offsets, or nothing."
function plain_read(writer, expr)
    expr["op"] == "read" && isnothing(expr["access"]["level"]) || return nothing
    field = writer.fields[expr["access"]["field"]]
    return is_ocean_field(writer, field) && field.axes == [1, 2, 3] ? expr["access"] : nothing
end

function between_neighbours(writer, names, lower, upper)
    (isnothing(lower) || isnothing(upper) || lower["field"] != upper["field"]) && return nothing
    step = upper["offset"] - lower["offset"]
    sort(step) == [0, 0, 1] || return nothing
    axis = argmax(step)
    is_at_face = upper["offset"][axis] <= 0
    point = plus.(INDICES, Tuple((is_at_face ? upper : lower)["offset"]))
    return "$(names[1 + is_at_face][axis])($(join(point, ", ")), grid, $(writer.fields[lower["field"]].name))"
end

"A difference or a mean of two neighbours."
function ocean_operator(writer, expr)
    reads(of) = [plain_read(writer, operand) for operand in of["operands"]]
    expr["op"] == "-" && return between_neighbours(writer, DIFFERENCES, reverse(reads(expr))...)
    expr["op"] == "*" && type_of(expr) == Float64 || return nothing
    for (half, sum) in (expr["operands"], reverse(expr["operands"]))
        is_literal(half) && constant_of(half) == 0.5 && sum["op"] == "+" || continue
        a, b = reads(sum)
        return @something between_neighbours(writer, MEANS, a, b) Some(between_neighbours(writer, MEANS, b, a))
    end
    return nothing
end

"As an abstract operation on whole fields, or nothing."
function abstract_operation(writer, expr)
    type_of(expr) <: AbstractFloat || return nothing
    is_literal(expr) && return expression(writer, expr)
    if expr["op"] == "read"
        access, field = expr["access"], writer.fields[expr["access"]["field"]]
        is_here = isnothing(access["level"]) && all(==(0), access["offset"])
        return field.role == "scalar" || (is_here && is_ocean_field(writer, field)) ? field.name : nothing
    end
    expr["op"] in OCEAN_FUNCTIONS || return nothing
    operands = [abstract_operation(writer, operand) for operand in expr["operands"]]
    return any(isnothing, operands) ? nothing : operation(expr, operands)
end

has_whole_field(writer, expr) = any(access -> writer.fields[access["field"]].axes == [1, 2, 3], accesses_in(expr))

function fits_ocean_operation(writer, statement)
    is_on(writer, "operations") && statement["kind"] == "assign" && is_on_domain(statement) || return false
    target, value = writer.fields[statement["target"]["field"]], statement["value"]
    return is_ocean_field(writer, target) && value["op"] != "read" && has_whole_field(writer, value) &&
        !isnothing(abstract_operation(writer, value))
end

function ocean_operation(writer, statement)
    target, value = writer.fields[statement["target"]["field"]].name, bare(abstract_operation(writer, statement["value"]))
    writer.options["store"] == "set" && return ["set!(window($target, is, js, levels), $value)"]
    return ["result = Field($value; indices = window_of(grid, is, js, levels))", "copy_window!($target, result, is, js, levels)"]
end

"Leaves `value` in a new field, `scratch`, whose other points hold `fill`."
function staged!(writer, value, fill)
    lines = ["scratch[i, j, k] = $(bare(expression(writer, value)))"]
    ranges = Dict(1 => "is", 2 => "js", 3 => "levels")
    return ["scratch = blank_field(grid, $(number_text(fill)), (1, 2, 3), ())"; stage!(writer, ranges, lines, ())]
end

"`any` and `all` are the greatest and the least of bools."
function reducer_for(op, value)
    is_of_bools = op != "+" && value["op"] == "cast" && type_of(value["operands"][1]) == Bool
    is_of_bools && return op == "max" ? "any" : "all", value["operands"][1]
    return Dict("+" => "sum", "min" => "minimum", "max" => "maximum")[op], value
end

function ocean_reduction!(writer, reduction)
    is_on(writer, "reductions") || return nothing
    over, ops, ranges = reduced_axes(reduction), COMBINERS[reduction["op"]], ("is", "js", "levels")
    term = reducer_for(ops[1], reduction["value"])[2]
    by_view = writer.options["window"] == "view"
    own = term["op"] == "read" || (!by_view && is_on(writer, "operations")) ? abstract_operation(writer, term) : nothing
    is_direct = !isnothing(own) && has_whole_field(writer, term)
    # A second target must not see what the first has stored.
    is_direct &= isdisjoint(reduction["targets"], access["field"] for access in accesses_in(term))
    lines = is_direct ? String[] : staged!(writer, term, zero(type_of(term)))
    operand, dims = is_direct ? bare(own) : "scratch", repr(Tuple(over))
    for (op, key) in zip(ops, reduction["targets"])
        reducer = reducer_for(op, reduction["value"])[1]
        push!(lines, by_view ? "totals = $reducer(window($operand, is, js, levels); dims = $dims)" :
            "totals = $reducer($operand; dims = $dims, condition = Inside(is, js, levels))")
        total = "totals[$(join((axis in over ? "1" : INDICES[axis] for axis in 1:3), ", "))]"
        store = "$(element(writer, at_point(key))) = $(bare(converted(total, type_of(term), writer.fields[key].type)))"
        kept = Dict{Int, String}(axis => ranges[axis] for axis in 1:3 if !(axis in over))
        append!(lines, stage!(writer, kept, [store], [key]))
    end
    # A view has at least one point.
    return [block("if isempty(levels)", reduction!(writer, reduction))[1:(end - 1)]; block("else", lines)]
end

"`expr`, with the values of a scan's arguments and locals in their places."
function substituted(expr, values)
    expr["op"] == "read" && return get(values, expr["access"]["field"], expr)
    return merge(expr, Dict("operands" => Any[substituted(operand, values) for operand in expr["operands"]]))
end

"The operator and the term of a scan that is `carry + term`, or the same with `min` or `max`."
function running_total_in(scan)
    length(scan["members"]) == 1 && all(statement -> statement["kind"] == "assign", scan["body"]) || return nothing
    member, values = scan["members"][1], Dict{String, Any}(each["local"] => each["value"] for each in scan["arguments"])
    for statement in scan["body"]
        values[statement["target"]["field"]] = substituted(statement["value"], values)
    end
    next = substituted(member["next"], values)
    next["op"] in ("+", "min", "max") && type_of(next) <: AbstractFloat || return nothing
    for (carry, term) in (next["operands"], reverse(next["operands"]))
        reads = [access["field"] for access in accesses_in(term)]
        is_carry = carry["op"] == "read" && carry["access"]["field"] == member["carry"]
        is_carry && isdisjoint(reads, (member["carry"], member["target"])) && return next["op"], term
    end
    return nothing
end

"An accumulation leaves out the point itself, and starts from nothing, so the first term takes in the start."
function ocean_accumulation!(writer, scan)
    found = is_on(writer, "accumulations") && is_on_domain(scan) ? running_total_in(scan) : nothing
    isnothing(found) && return nothing
    (op, term), member = found, scan["members"][1]
    combined(a, b) = op == "+" ? "$a + $b" : "$op($a, $b)"
    start = combined(expression(writer, member["init"]), "scratch[i, j, k]")
    first_level = scan["forward"] ? "first(levels):first(levels)" : "last(levels):last(levels)"
    total = "(" * combined("totals[i, j, $(scan["forward"] ? "k" : "k + above")]", "scratch[i, j, k]") * ")"
    store = "$(element(writer, at_point(member["target"]))) = $(bare(converted(total, type_of(term), writer.fields[member["target"]].type)))"
    return [
        staged!(writer, term, identity_of(op, type_of(term)));
        stage!(writer, Dict(1 => "is", 2 => "js", 3 => first_level), ["scratch[i, j, k] = $start"], ());
        "totals, above = accumulated($op, scratch; forward = $(scan["forward"]))";
        stage!(writer, Dict(1 => "is", 2 => "js", 3 => "levels"), [store], [member["target"]])
    ]
end
