# KernelAbstractions compiles its launcher anew for each type of kernel and of arguments, which takes twice as long as the
# kernel. Behind these types one launcher serves all, and each kernel is still compiled for its own arguments.
# No `show.jl` has this.

using KernelAbstractions: Adapt, Kernel

struct AnyKernel
    construct::Any
end

struct AnyLaunch
    kernel::Any
end

struct AnyBody
    body::Any
end

struct AnyArguments
    values::Vector{Any}
end

Adapt.adapt_structure(to, arguments::AnyArguments) = AnyArguments(Any[adapt(to, each) for each in arguments.values])

(own::AnyBody)(context, arguments::AnyArguments) = own.body(context, arguments.values...)
(own::AnyKernel)(@nospecialize(settings...)) = AnyLaunch(own.construct(settings...))

function (own::AnyLaunch)(@nospecialize(arguments...); options...)
    backend, workgroup, range, _ = typeof(own.kernel).parameters
    erased = Kernel{backend, workgroup, range, AnyBody}(getfield(own.kernel, :backend), AnyBody(getfield(own.kernel, :f)))
    return erased(AnyArguments(Any[arguments...]); options...)
end
