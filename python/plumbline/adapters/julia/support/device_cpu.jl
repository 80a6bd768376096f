backend() = KernelAbstractions.CPU()
as_argument(argument) = argument
wait_for_kernels() = KernelAbstractions.synchronize(backend())
