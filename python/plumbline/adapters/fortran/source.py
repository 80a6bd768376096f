"""A program as a Fortran module, and the C entry point that PSyclone never sees."""

import itertools

from plumbline.adapters.fortran.expressions import KIND_DECLARATION, declared, number
from plumbline.adapters.fortran.loops import Loops
from plumbline.adapters.fortran.routine import Place, Routine, loop, nested, subscripts
from plumbline.adapters.fortran.sections import NeedsLoops, Sections
from plumbline.adapters.job import Job, Node
from plumbline.adapters.tree import plus

SIZES = ["ni", "nj", "nk"]


def statement_lines(routine: Routine, place: Place, statement: Node, as_arrays: bool) -> list[str]:
    if as_arrays:
        try:
            return Sections(routine, place).top_level(statement)
        except NeedsLoops:
            pass
    return Loops(routine, place).top_level(statement)


def body_lines(job: Job, routine: Routine, as_arrays: bool) -> list[str]:
    lines = []
    for name, field in routine.fields.items():
        if field["fill"] and field["extent"]:
            whole = subscripts([":"] * (len(field["axes"]) + len(field["data_dims"])))
            lines.append(f"{routine.names[name]}{whole} = {number(field['fill']['value'], field['type'])}")
    for computation in job.program["computations"]:
        in_sweep = computation["order"] != "parallel"
        for block in computation["blocks"]:
            body = []
            for statement in block["body"]:
                body += statement_lines(routine, Place(statement["extent"], block, in_sweep), statement, as_arrays)
            levels = Place([], block, False).range("K")
            lines += loop("K", levels, body, computation["order"] == "forward") if in_sweep else body
    return lines


def bound_names(name: str, field: Node) -> list[str]:
    return [f"{name}_{axis}{end}" for axis in field["axes"].lower() for end in ("lo", "hi")]


def declaration(routine: Routine, field: Node) -> str:
    name = routine.names[field["name"]]
    if field["role"] == "temporary":
        i_lo, i_hi, j_lo, j_hi = field["extent"] or (0, 0, 0, 0)
        spans = {"I": f"{i_lo}:{plus('ni', i_hi - 1)}", "J": f"{j_lo}:{plus('nj', j_hi - 1)}", "K": "0:nk - 1"}
    else:
        spans = {axis: f"{name}_{axis.lower()}lo:{name}_{axis.lower()}hi" for axis in "IJK"}
    shape = [spans[axis] for axis in routine.axes_of(field["name"])] + [f"0:{n - 1}" for n in field["data_dims"]]
    intent = (
        "" if field["role"] not in ("field", "scalar") else ", intent(inout)" if field["written"] else ", intent(in)"
    )
    return f"{declared(field['type'])}{intent} :: {name}{subscripts(shape)}"


def entry_lines(job: Job) -> list[str]:
    """It takes tables, since ctypes passes at most 1,024 arguments."""
    integers = (f"integers({n})" for n in itertools.count(1))
    arguments = [*(next(integers) for _ in SIZES), "specials(1)", "specials(2)"]
    pointers, links = [], []
    for n, field in enumerate(job.parameters.values(), 1):
        is_array = field["axes"] or field["data_dims"]
        shape = f", contiguous :: p{n}(:)" if is_array else f" :: p{n}"
        pointers.append(f"{declared(field['type'])}, pointer{shape}")
        links.append(f"call c_f_pointer(addresses({n}), p{n}{f', [sizes({n})]' if is_array else ''})")
        arguments += [*(next(integers) for _ in bound_names("", field)), f"p{n}"]
    tables = [
        "integer :: integers(*)",
        "real(r8) :: specials(2)",
        "type(c_ptr) :: addresses(*)",
        "integer(i8) :: sizes(*)",
    ]
    inside = [
        "use iso_c_binding",
        "use stencil_mod",
        *tables,
        *pointers,
        *links,
        f"call stencil{subscripts(arguments)}",
    ]
    return nested("subroutine entry(integers, specials, addresses, sizes) bind(C)", inside, "end")


def sources(job: Job, as_arrays: bool) -> tuple[str, str]:
    """The arguments are the domain, infinity and NaN, then for each parameter its bounds and itself."""
    routine = Routine(job)
    body = body_lines(job, routine, as_arrays)
    arguments = [*SIZES, "infinity", "nan"]
    dummies = [f"integer, intent(in) :: {', '.join(SIZES)}", "real(kind=r8), intent(in) :: infinity, nan"]
    for name, field in job.parameters.items():
        bounds = bound_names(routine.names[name], field)
        arguments += [*bounds, routine.names[name]]
        dummies += [*([f"integer, intent(in) :: {', '.join(bounds)}"] if bounds else []), declaration(routine, field)]
    others = [declaration(routine, field) for name, field in routine.fields.items() if name not in job.parameters]

    listed = subscripts(arguments)
    inside = [*dummies, *others, *routine.locals, "integer :: i, j, k", *body]
    stencil = nested(f"subroutine stencil{listed}", inside, "end subroutine stencil")
    module = (
        nested("module stencil_mod", ["implicit none", KIND_DECLARATION], "contains") + nested("", stencil, "")[1:-1]
    )
    return "\n".join([*module, "end module stencil_mod", ""]), "\n".join([*entry_lines(job), ""])
