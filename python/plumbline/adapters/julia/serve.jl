# The backend protocol.

function hello(family)
    require_packages(PACKAGES[family])
    return (
        protocol = 1, version = version_of(family), policy = family == :loops ? "contract" : "by-options", libm = "julia",
        remainder = "divisor", wants = ["program", "steps", "raw"], options = options_of(family), emits = ["code", "script"],
        script = "show.jl", build_timeout = 300, strict = true,
        # Oceananigans compiles a kernel anew for each size, and its fields have no data dimensions.
        calls = family == :oceananigans ? 1 : 3, avoids = family == :oceananigans ? ["data-dims", "table"] : String[],
    )
end

function send(request, reply)
    println(stdout, "\n", json(merge(reply, (id = request["id"],))))
    flush(stdout)
end

function answer(family, request)
    kind = request["request"]
    kind == "hello" && return hello(family)
    kind == "policy" && return (policy = "contract", libm = request["options"]["device"] == "cuda" ? "conservative" : "julia")
    writer = Writer(family, request["options"], parse_json(read(joinpath(request["case"], "program.json"), String)))
    if kind == "run"
        # Loading a device's packages may precompile them, which is no part of a run.
        support_for(family, get(writer.options, "device", "cpu"))
        # Oceananigans compiles for many seconds as it runs, which must not be taken for a hang.
        family == :oceananigans || send(request, (status = "built",))
        return run_request(writer, request["case"])
    end
    require_device(get(writer.options, "device", "cpu"))
    kind == "script" && return (status = "ok", text = showing_text(writer, read_case(request["case"], writer), request["expected"]))
    return (status = "ok", text = request["stage"] == "code" ? program_text(writer) : whole_text(writer))
end

function serve(family)
    for line in eachline(stdin)
        request = parse_json(line)
        reply = try
            invokelatest(answer, family, request)
        catch error
            # A fault of this adapter is none of the package.
            (status = "unavailable", message = error isa Unavailable ? error.message : sprint(showerror, error, catch_backtrace()))
        end
        send(request, reply)
    end
end
