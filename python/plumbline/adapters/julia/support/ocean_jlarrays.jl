# What Oceananigans' extension for a GPU would define.
import JLArrays
import Oceananigans.Architectures as AC

const Simulated = AC.GPU{JLArrays.JLBackend}

AC.array_type(::Simulated) = JLArrays.JLArray
AC.architecture(::JLArrays.JLArray) = AC.GPU(JLArrays.JLBackend())
AC.on_architecture(::Simulated, array::Array) = JLArrays.JLArray(array)
AC.on_architecture(::CPU, array::JLArrays.JLArray) = Array(array)

# JLArrays reduces only into whole arrays, where a GPU also reduces into views.
JLArrays.typed_data(part::SubArray) = view(JLArrays.typed_data(parent(part)), parentindices(part)...)
