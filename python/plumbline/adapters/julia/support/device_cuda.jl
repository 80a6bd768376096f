import CUDA

backend() = CUDA.CUDABackend()
as_argument(argument) = argument
