# Expressions. Each literal has its type, since Julia would otherwise widen the operation.

const INFIX = Dict(
    "+" => "+", "-" => "-", "*" => "*", "/" => "/", "**" => "^", "<" => "<", "<=" => "<=", ">" => ">", ">=" => ">=",
    "==" => "==", "!=" => "!=", "and" => "&", "or" => "|",
)
const NOT_FINITE = Dict("nan" => NaN, "inf" => Inf, "-inf" => -Inf)

plus(text, offset) = offset == 0 ? text : "$text $(offset > 0 ? '+' : '-') $(abs(offset))"

function number_text(value::Real)
    value isa Union{Bool, AbstractFloat} && return repr(value)
    value == typemin(value) && return "typemin($(typeof(value)))"
    return value isa Int64 ? string(value) : "$(typeof(value))($value)"
end

value_of(literal) = convert(type_of(literal), get(NOT_FINITE, literal["value"], literal["value"]))
is_literal(expr) = expr["op"] == "literal" || (expr["op"] == "cast" && type_of(expr) <: AbstractFloat && is_literal(expr["operands"][1]))
constant_of(expr) = expr["op"] == "literal" ? value_of(expr) : convert(type_of(expr), constant_of(expr["operands"][1]))

function converted(text, from, to)
    from == to && return text
    to == Bool && return "($text != 0)"
    (to <: AbstractFloat || from == Bool) && return "$to($(bare(text)))"
    # The checked forms would throw on a value that the program goes on to drop.
    return from <: AbstractFloat ? "unsafe_trunc($to, $(bare(text)))" : "($text % $to)"
end

"Without the brackets round all of it."
function bare(text)
    depth = 0
    for (at, c) in pairs(text)
        depth += (c == '(') - (c == ')')
        depth == 0 && return at > 1 && at == lastindex(text) ? chop(text; head = 1) : text
    end
    return text
end

function level_index(writer, access)
    isnothing(access["level"]) && return plus("k", access["offset"][3])
    return "$(access["absolute"] ? "first(ks)" : "k") + $(expression(writer, access["level"]))"
end

function data_index(writer, index)
    return index["op"] == "literal" ? string(index["value"] + 1) : "$(expression(writer, index)) + 1"
end

function element(writer, access)
    field = writer.fields[access["field"]]
    is_array(field) || return field.name
    point = [plus("i", access["offset"][1]), plus("j", access["offset"][2]), level_index(writer, access)]
    indices = [point[field.axes]; [data_index(writer, index) for index in access["indices"]]]
    if is_ocean_field(writer, field) && !(field.axes == [1, 2] && writer.options["flat-index"] == "two")
        indices = [axis in field.axes ? point[axis] : "1" for axis in 1:3]
    end
    return "$(field.name)[$(isempty(indices) ? "1" : join(indices, ", "))]"
end

function expression(writer, expr)
    op, type = expr["op"], type_of(expr)
    if is_literal(expr)
        text = number_text(constant_of(expr))
        return startswith(text, '-') ? "($text)" : text
    end
    op == "read" && return element(writer, expr["access"])
    op == "level" && return converted("(k - first(ks))", Int64, type)
    operator = is_on(writer, "operators") ? ocean_operator(writer, expr) : nothing
    return @something operator operation(expr, [expression(writer, operand) for operand in expr["operands"]])
end

function operation(expr, operands)
    op, type = expr["op"], type_of(expr)
    haskey(INFIX, op) && return "($(operands[1]) $(INFIX[op]) $(operands[2]))"
    op == "cast" && return converted(operands[1], type_of(expr["operands"][1]), type)
    op == "select" && return "($(operands[1]) ? $(operands[2]) : $(operands[3]))"
    op == "negate" && return "(-$(operands[1]))"
    op == "not" && return "(!$(operands[1]))"
    listed = join(map(bare, operands), ", ")
    op == "round_away_from_zero" && return "round($listed, RoundNearestTiesAway)"
    op == "%" && return type <: Integer && !is_literal(expr["operands"][2]) ? "remainder($listed)" : "mod($listed)"
    return "$op($listed)"
end
