import gt4py.next as gtx


@gtx.field_operator
def op1(m0: bool):
    return ~m0
