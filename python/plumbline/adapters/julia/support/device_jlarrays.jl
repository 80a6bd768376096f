import JLArrays

backend() = JLArrays.JLBackend()
as_argument(argument) = argument
