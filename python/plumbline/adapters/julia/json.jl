# Julia comes without JSON, and the user's project need not have it. All that is read here comes from Plumbline.

const JSON_TOKEN = r"\s*(\"(?:[^\"\\]++|\\.)*+\"|[][{}:,]|[^][{}:,\s]+)"
const JSON_WORDS = Dict("true" => true, "false" => false, "null" => nothing)

function parse_json(text)
    tokens = [found[1] for found in eachmatch(JSON_TOKEN, text)]
    return json_value!(reverse!(tokens))
end

function json_value!(tokens)
    token = pop!(tokens)
    token[1] == '"' && return unescape_string(replace(chop(token; head = 1), r"\\(.)" => s -> s == "\\/" ? "/" : s))
    token == "[" && return json_items!(() -> json_value!(tokens), tokens, "]")
    if token == "{"
        member!() = (key = json_value!(tokens); pop!(tokens); key => json_value!(tokens))
        return Dict{String, Any}(json_items!(member!, tokens, "}"))
    end
    return get(() -> something(tryparse(Int64, token), parse(Float64, token)), JSON_WORDS, token)
end

function json_items!(item!, tokens, closing)
    items = Any[]
    while last(tokens) != closing
        last(tokens) == "," ? pop!(tokens) : push!(items, item!())
    end
    pop!(tokens)
    return items
end

json(value::Union{Bool, Integer}) = string(value)
json(values::Union{AbstractVector, Tuple}) = "[" * join(map(json, values), ",") * "]"
json(members::Union{AbstractDict, NamedTuple}) =
    "{" * join(("$(json(string(key))):$(json(value))" for (key, value) in pairs(members)), ",") * "}"

function json(text::AbstractString)
    escaped(c) = !isvalid(c) ? "?" : c in "\"\\" ? "\\$c" : c < ' ' ? "\\u" * string(Int(c); base = 16, pad = 4) : string(c)
    return "\"" * join(escaped(c) for c in text) * "\""
end
