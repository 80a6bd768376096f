backend() = KernelAbstractions.CPU()
as_argument(argument) = argument
