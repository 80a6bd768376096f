# Runs a program in this process, each in a module of its own.

const SUPPORTS = Dict{String, Module}()
const LATEST = Ref{Any}(nothing)  # The calls of one program come in a row.

shares_launcher(family, device) = family != :loops && device != "cuda"

function support_for(family, device)
    return get!(SUPPORTS, device) do
        require_device(device)
        support = include_string(Module(), support_text(family, device), "support.jl")
        shares_launcher(family, device) && Base.include(support, joinpath(@__DIR__, "support", "one_launcher.jl"))
        support
    end
end

function module_with(support, name)
    own = Module(name)
    Core.eval(own, :(const Support = $support))
    return own
end

"The stages are compiled as a user's would be. Their caller runs three times, so it is interpreted."
function load_program(writer, support, device, run)
    stages, caller = module_with(support, :Stages), module_with(support, :Stencil)
    include_string(stages, with_imports(writer, writer.definitions), "stencil.jl")
    for name in Symbol.("stage", eachindex(writer.definitions), "!")
        stage = Core.eval(stages, name)
        Core.eval(caller, :(const $name = $(shares_launcher(writer.family, device) ? :(Support.AnyKernel($stage)) : stage)))
    end
    Core.eval(caller, :(Base.Experimental.@compiler_options compile = min optimize = 0 infer = false))
    include_string(caller, with_imports(writer, [run]), "stencil.jl")
    return caller
end

function module_for(writer)
    device = get(writer.options, "device", "cpu")
    run = run_text!(writer)
    key = (device, run, writer.definitions)
    if isnothing(LATEST[]) || LATEST[].first != key
        LATEST[] = key => load_program(writer, support_for(writer.family, device), device, run)
    end
    return LATEST[].second
end

function run_case(writer, case)
    own = module_for(writer)
    invokelatest(() -> own.run!(case.arrays, case.origins, case.domain))
end

"The exception that others wrap, and its trace."
function innermost(error, trace)
    error isa LoadError && return innermost(error.error, trace)
    error isa CompositeException && return innermost(first(error.exceptions), trace)
    error isa TaskFailedException && return innermost(last(current_exceptions(error.task))...)
    return error, trace
end

"The first frame in a package under test, which one fault alone should reach."
function place_in(trace)
    for frame in stacktrace(trace)
        found = match(r"(Oceananigans|KernelAbstractions)[^/]*/(?:\w+/)?(src/.*)", string(frame.file))
        isnothing(found) || return "$(found[1])/$(found[2]):$(frame.line)", frame.func
    end
    return nothing, :stencil
end

is_in_simulator(trace) = occursin("JLArrays", string(first(stacktrace(trace)).file))

function failure_for(wrapped, outer_trace)
    error, trace = innermost(wrapped, outer_trace)
    error isa Unavailable && return (status = "unavailable", message = error.message)
    error isa OutOfMemoryError && return (status = "unavailable", message = "Julia has run out of memory")
    said = first(split(invokelatest(() -> sprint(showerror, error; context = :limit => true)), '\n'))
    if error isa DomainError
        return (status = "unsupported", message = "where IEEE arithmetic gives NaN, Julia throws, as its manual says: $said")
    end
    error isa MethodError && is_in_simulator(trace) && return (status = "unsupported", message = "JLArrays lacks a method: $said")
    place, name = place_in(trace)
    cause = "$(nameof(typeof(error))) in $(replace(string(name), r"#|\d" => ""))"
    return (status = "crashed", message = "$cause: $(first(said, 400))" * (isnothing(place) ? "" : "\nraised at $place"), cause)
end

"Nothing if it runs."
function failure_of(writer, case)
    try
        run_case(writer, case)
        return nothing
    catch error
        return failure_for(error, catch_backtrace())
    end
end

calls_c_library(writer) = any(node -> node["op"] in ("erf", "erfc", "gamma"), nodes_with("op", writer.program))

function run_request(writer, folder)
    device = get(writer.options, "device", "cpu")
    device == "cuda" && calls_c_library(writer) && return (status = "unsupported", message = "Base has no erf, erfc or gamma")
    case = read_case(folder, writer)
    failure = failure_of(writer, case)
    isnothing(failure) && (write_arrays(folder, case); return (status = "ok",))
    (failure.status != "crashed" || device == "cpu") && return failure
    on_host = Writer(writer.family, merge(writer.options, Dict("device" => "cpu")), writer.program)
    isnothing(failure_of(on_host, read_case(folder, on_host))) || return failure
    return merge(failure, (message = failure.message * "\nit needs the device path: it runs with device=cpu, and not with device=$device",))
end
