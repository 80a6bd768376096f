# The backends `julia:loops`, `julia:kernels` and `julia:oceananigans`. The one argument names which.

module Plumbline

# This code runs once for each program, so compiling it well would cost more than it saves.
Base.Experimental.@compiler_options optimize = 0 infer = false

include("json.jl")
include("program.jl")
include("expressions.jl")
include("statements.jl")
include("stages.jl")
include("ocean_statements.jl")
include("script.jl")
include("arrays.jl")
include("environment.jl")
include("running.jl")
include("serve.jl")

end

Plumbline.serve(Symbol(ARGS[1]))
