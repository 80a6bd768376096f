import JLArrays

backend() = JLArrays.JLBackend()
as_argument(argument) = argument
wait_for_kernels() = nothing  # Its kernels run at once.
