# The arguments of a kernel pass through `adapt` on their way to any GPU. Here their memory stays where it is.
struct StaysOnHost end

backend() = KernelAbstractions.CPU()
as_argument(argument) = adapt(StaysOnHost(), argument)
wait_for_kernels() = KernelAbstractions.synchronize(backend())
