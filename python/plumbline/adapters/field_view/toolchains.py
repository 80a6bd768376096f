"""The options of gt4py.next's backends, and the Python that builds a backend with them."""

from plumbline.adapters.job import Job, Node, option

NO_YES = ["no", "yes"]
STATIC = [
    option("static", ["none", "flags", "integers", "all"], "which scalars become literals before optimisation"),
    option("static-domains", NO_YES, "whether the fields' domains do too"),
]
MESH = [
    option("unit-stride", NO_YES, "on a mesh, whether the horizontal dimension is taken to have stride 1"),
    option("whole-neighbours", ["default", "yes"], "on a mesh, whether temporaries are computed for all neighbours"),
]
# Those of DaCe's that are an argument of its optimiser, with the value for `yes`.
OPTIMISER = {
    "blocking": (
        "blocking_dims=[gtx.Dimension('K', gtx.DimensionKind.VERTICAL)], blocking_size=2",
        "K is cut into blocks",
    ),
    "unroll-scans": ("scan_loop_unrolling=True", "the loops of scans are unrolled"),
    "fuse-tasklets": ("fuse_tasklets=True", "tasklets are fused"),
    "keep-maps-whole": ("disable_splitting=True", "maps are never split"),
    "reuse-transients": ("reuse_transients=True", "temporaries share memory"),
}
OPTIONS = {
    "embedded": [],
    "roundtrip": [*STATIC, option("passes", ["default", "with_temporaries", "gtir"], "which of its variants")],
    "gtfn": [*STATIC, *MESH, option("build", ["release", "debug", "min_size_rel"], "CMake's build type")],
    "dace": [
        *STATIC,
        *MESH,
        option("auto-optimize", ["on", "off"], "whether DaCe's optimiser runs"),
        option("zero-origins", NO_YES, "whether fields are taken to start at 0, where they do"),
        *(option(name, NO_YES, f"whether {summary}") for name, (_, summary) in OPTIMISER.items()),
    ],
}
STATIC_KINDS = {"none": "", "flags": "b", "integers": "i", "all": "bif"}


def arguments(**given: object) -> str:
    """Those that are false keep their defaults."""
    return ", ".join(f"{name}={value}" for name, value in given.items() if value)


def is_plain(job: Job, name: str) -> bool:
    return all(job.options[each["name"]] == each["values"][0] for each in OPTIONS[name][len(STATIC) :])


def has_one_horizontal(parameters: list[Node]) -> bool:
    """A stride of 1 is a promise, which a field with two horizontal dimensions cannot keep."""
    counts = ([each["kind"] for each in field.get("dimensions", ())].count("horizontal") for field in parameters)
    return max(counts, default=0) <= 1 and all(has_one_horizontal(each.get("members", [])) for each in parameters)


def gtfn_lines(options: dict[str, str]) -> list[str]:
    build = options["build"] != "release" and f"gtx.config.CMakeBuildType.{options['build'].upper()}"
    config = arguments(cmake_build_type=build, unstructured_horizontal_has_unit_stride=options["unit-stride"] == "yes")
    translation = arguments(use_max_domain_range_on_unstructured_shift=options["whole-neighbours"] == "yes")
    return [
        "from gt4py.next.program_processors.runners import gtfn",
        f"translation = lambda config: gtfn.make_gtfn_translation(config, {translation})",
        f"backend = gtfn.make_gtfn_toolchain(gtfn.GTFNConfig({config}), translation=translation)",
    ]


def dace_lines(options: dict[str, str], starts_at_zero: bool) -> list[str]:
    optimises = options["auto-optimize"] == "on"
    config = arguments(
        auto_optimize=str(optimises), unstructured_horizontal_has_unit_stride=options["unit-stride"] == "yes"
    )
    chosen = ", ".join(text for name, (text, _) in OPTIMISER.items() if options[name] == "yes")
    translation = arguments(
        auto_optimize_args=optimises and chosen and f"dict({chosen})",
        disable_field_origin_on_program_arguments=options["zero-origins"] == "yes" and starts_at_zero,
        use_max_domain_range_on_unstructured_shift=options["whole-neighbours"] == "yes",
    )
    return [
        "from gt4py.next.program_processors.runners import dace",
        f"translation = lambda config: dace.make_dace_translator(config, {translation})",
        f"backend = dace.make_dace_toolchain(dace.DaCeConfig({config}), translation=translation)",
    ]


def backend_lines(job: Job, name: str) -> list[str]:
    """With the default options it is the one that GT4Py itself offers, which older releases have too."""
    if name == "embedded":
        return ["backend = None"]
    if name == "roundtrip":
        return [
            "from gt4py.next.program_processors.runners import roundtrip",
            f"backend = roundtrip.{job.options['passes']}",
        ]
    if is_plain(job, name):
        return [
            f"from gt4py.next.program_processors.runners.{name} import run_{name}{'_cpu' * (name == 'dace')} as backend"
        ]
    options = job.options if has_one_horizontal(job.signature["parameters"]) else {**job.options, "unit-stride": "no"}
    return gtfn_lines(options) if name == "gtfn" else dace_lines(options, not job.origins)


def entry_lines(job: Job) -> list[str]:
    """They make `entry` of `module` and `backend`."""
    kinds = STATIC_KINDS[job.options.get("static", "none")]
    scalars = [each for each in job.signature["parameters"] if "type" in each and "dimensions" not in each]
    static = tuple(each["name"] for each in scalars if each["type"][0] in kinds)
    chosen = arguments(static_params=static, static_domains=job.options.get("static-domains") == "yes")
    lines = [f"entry = getattr(module, {job.signature['entry']!r}).with_backend(backend)"]
    return lines + [f"entry = entry.with_compilation_options({chosen})"] * bool(chosen)
