import CUDA

backend() = CUDA.CUDABackend()
as_argument(argument) = argument
wait_for_kernels() = KernelAbstractions.synchronize(backend())
