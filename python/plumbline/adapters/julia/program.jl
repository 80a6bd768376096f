# What `program.json` says, and the names that its fields get in Julia.

const TYPES = Dict(
    "bool" => Bool, "int8" => Int8, "int16" => Int16, "int32" => Int32, "int64" => Int64,
    "float32" => Float32, "float64" => Float64,
)
const INDICES = ("i", "j", "k")
const RANGES = ("is", "js", "ks")

# Julia's words, and those of the generated code that Base does not define.
const RESERVED = split("""
    abstract baremodule begin break catch const continue do else elseif end export false finally for function global if
    import in isa let local macro module mutable outer primitive public quote return struct true try type using where while
    i j k is js ks arrays origins domain grid halo point shift levels result scratch totals above
    halo_for grid_for ranges_in field_of blank_field launch widened between remainder erf erfc gamma
    window window_of accumulated Inside Support Field""")

struct Field
    key::String  # The user's own name, which stays in a string.
    name::String
    role::String
    type::DataType
    axes::Vector{Int}
    data_dims::Vector{Int}
    node::Dict{String, Any}
end

"One program, as it is being written for one backend."
struct Writer
    family::Symbol
    options::Dict{String, Any}
    program::Dict{String, Any}
    fields::Dict{String, Field}
    definitions::Vector{String}
end

function is_free(name, taken)
    is_made_here = occursin(r"^(stage|total|round|term|inside)\d", name)
    return !(name in RESERVED || name in taken || is_made_here || isdefined(Base, Symbol(name)) && Base.isexported(Base, Symbol(name)))
end

function julia_name(key, taken)
    name = occursin(r"\A[a-zA-Z]\w*\z"a, key) ? key : "field_" * replace(key, r"\W"a => "")
    is_free(name, ()) || (name = "field_" * name)
    while !is_free(name, taken)
        name *= "_"
    end
    return name
end

function Writer(family, options, program)
    fields, taken = Dict{String, Field}(), Set{String}()
    for node in program["fields"]
        name = julia_name(node["name"], taken)
        push!(taken, name)
        axes = [n for (n, axis) in enumerate("IJK") if axis in node["axes"]]
        fields[node["name"]] = Field(node["name"], name, node["role"], TYPES[node["type"]], axes, node["data_dims"], node)
    end
    return Writer(family, options, program, fields, String[])
end

is_on(writer, option) = get(writer.options, option, "off") != "off"
is_array(field) = field.role in ("field", "temporary")
type_of(expr) = TYPES[expr["type"]]
fields_in_order(writer) = [writer.fields[node["name"]] for node in writer.program["fields"] if !isnothing(node["extent"])]

"Calls `visit` with each object in `node`. A scan's steps stand for its other parts."
function each_node(visit, node)
    node isa Vector && foreach(item -> each_node(visit, item), node)
    node isa Dict || return
    visit(node)
    foreach(item -> each_node(visit, item), haskey(node, "steps") ? [node["steps"]] : values(node))
end

function nodes_with(key, node)
    found = Any[]
    each_node(own -> haskey(own, key) && push!(found, own), node)
    return found
end

accesses_in(node) = nodes_with("absolute", node)

function written_in(node)
    names = Set{String}(own["target"]["field"] for own in nodes_with("target", node))
    foreach(own -> push!(names, own["counter"]), nodes_with("counter", node))
    foreach(own -> union!(names, own["targets"]), nodes_with("targets", node))
    return names
end

"In the program's order."
function fields_in(writer, node)
    names = union(written_in(node), access["field"] for access in accesses_in(node))
    return filter(field -> field.key in names, fields_in_order(writer))
end

"Whether any point needs what another column writes."
function spans_columns(statements)
    written = written_in(statements)
    return any(access -> access["field"] in written && any(!=(0), access["offset"][1:2]), accesses_in(statements))
end
