import gt4py.next as gtx


@gtx.field_operator
def op2(m2: bool):
    t0 = 3
    if ~m2:
        t0 = 4
    return t0
