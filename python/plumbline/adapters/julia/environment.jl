# The packages that a backend needs, and the options that it has.

const PACKAGES = Dict(:loops => String[], :kernels => ["KernelAbstractions"], :oceananigans => ["Oceananigans", "KernelAbstractions"])
const DEVICES = ["cpu" => String[], "adapted" => String[], "jlarrays" => ["JLArrays"], "cuda" => ["CUDA"]]

struct Unavailable <: Exception
    message::String
end

has_package(name) = !isnothing(Base.find_package(name))
load_package(name) = Base.require(Main, Symbol(name))

function require_packages(names)
    missing = filter(!has_package, names)
    isempty(missing) && return foreach(load_package, names)
    project = something(Base.active_project(), "@.")
    command = Base.shell_escape_posixly("julia", "--project=$(dirname(project))", "-e", "import Pkg; Pkg.add($(repr(missing)))")
    throw(Unavailable("the Julia project lacks $(join(missing, " and ")); install with `$command`, or name another with `project=PATH`"))
end

function require_device(device)
    found = findfirst(each -> each.first == device, DEVICES)
    isnothing(found) && throw(Unavailable("`device` is one of $(join(first.(DEVICES), ", ")), and not `$device`"))
    require_packages(DEVICES[found].second)
    device == "cuda" && !invokelatest(() -> load_package("CUDA").functional()) &&
        throw(Unavailable("CUDA.jl finds no GPU that works; `CUDA.functional(true)` says why"))
    return nothing
end

function version_of(family)
    return join(["Julia $VERSION"; ["$name $(pkgversion(load_package(name)))" for name in PACKAGES[family]]], ", ")
end

option(name, values, summary) = (; name, values, summary)
switch(name, summary) = option(name, ["on", "off"], summary)

function options_of(family)
    family == :loops && return []
    present = [name for (name, packages) in DEVICES if all(has_package, packages)]
    summary = "cpu; adapted, with the arguments as a GPU would get them; jlarrays, a simulated device; or cuda"
    device = (; option("device", present, summary)..., open = true)
    family == :kernels && return [
        device,
        option("workgroup", ["default", "small"], "the size of a workgroup; a small one is often only partly filled"),
        option("const", ["off", "on"], "whether arrays that a kernel only reads are marked with @Const"),
    ]
    return [
        device,
        option("topology", ["bounded", "periodic", "mixed"], "of the grid's directions; mixed is periodic but in z"),
        option("size", ["rounded", "exact"], "whether the grid is one of a few that hold the domain, or is the domain"),
        option("flat", ["yes", "no"], "whether a direction with one point and no halo is Flat"),
        option("flat-index", ["two", "three"], "how many indices a field without z gets"),
        option("window", ["view", "condition"], "how a reduction is kept to its points"),
        option("store", ["set", "field"], "whether an abstract operation goes through set! or a computed Field"),
        switch("operators", "differences and means of neighbours are δ and ℑ"),
        switch("operations", "pointwise statements are abstract operations"),
        switch("reductions", "reductions are sum, minimum, maximum, any and all"),
        switch("accumulations", "running sums and extremes are accumulations"),
    ]
end
