import gt4py.next as gtx
from gt4py.next import float64


@gtx.field_operator
def op3(θ: float64):
    return θ
