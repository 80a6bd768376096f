"""Which of a Fortran compiler's flags are taken, and the policy that follows from them.

Flags may come from a stranger's finding. Only those listed here are taken, and none of them names a file or a program.
"""

import re

from plumbline.adapters.job import Failure

# An OpenMP or OpenACC reduction regroups a sum as -ffast-math does.
REGROUPING = re.compile(
    r"""-Ofast | -mrecip(=[a-z-]+)? | -mdaz-ftz
    | -f(fast-math | unsafe-math-optimizations | associative-math | reciprocal-math | finite-math-only | approx-func
        | no-signed-zeros | no-protect-parens | no-honor-(nans|infinities) | openmp | openmp-simd | openacc)""",
    re.VERBOSE,
)
OTHERS = re.compile(
    r"""-O[0-3gsz]? | -g[0-3]? | -w | -W[a-z][a-z0-9-]+ | -pedantic | -std=(f\d+|gnu|legacy)
    | -m(arch|tune|cpu|prefer-vector-width)=[a-z0-9][a-z0-9.+_-]* | -mfpmath=sse | -mcmodel=(small|medium|large)
    | -m(no-)?(avx[a-z0-9]* | s?sse[0-9.a]* | fma4? | f16c | bmi2?)
    | -ffp-contract=(off|on|fast) | -fcheck=[a-z-]+ | -finit-(real|integer|logical)=-?[a-z0-9]+ | -fconvert=[a-z-]+
    | -f(max-stack-var-size|inline-limit|inline-matmul-limit)=\d+ | -f(simd|vect)-cost-model=[a-z-]+
    | -ffree-line-length-(none|0) | -fPIC | -fpic
    | -f(no-)?((tree|loop|ipa|inline|unroll|align|peel|split|schedule|unswitch|frontend)(-[a-z0-9]+)*
        | fast-math | unsafe-math-optimizations | associative-math | reciprocal-math | finite-math-only | signed-zeros
        | protect-parens | trapping-math | math-errno | rounding-math | signaling-nans | (slp-)?vectorize
        | prefetch-loop-arrays | version-loops-for-stride | strict-aliasing | omit-frame-pointer | wrapv | lto
        | aggressive-(loop-optimizations|function-elimination) | stack-arrays | recursive | automatic | repack-arrays
        | bounds-check | backtrace | init-local-zero | init-derived | implicit-none | range-check | dollar-ok
        | allow-(argument-mismatch|invalid-boz) | openmp | openacc)""",
    re.VERBOSE,
)
KINDS = re.compile(r"-f(default-(real|double|integer)|real|integer)-.*|-[ri]\d+")


def checked(text: str) -> list[str]:
    flags = text.split()
    for flag in flags:
        if KINDS.fullmatch(flag):
            advice = "leave it out; `--default-real 8` promotes reals for the oracle and the compiler alike"
            raise Failure("unavailable", f"`{flag}` changes kinds, and so what the program means: {advice}")
        if not REGROUPING.fullmatch(flag) and not OTHERS.fullmatch(flag):
            known = "such as -O3, -march=native, -ffp-contract=off and -ffast-math"
            raise Failure("unavailable", f"`{flag}` is not among the flags for code generation, {known}")
    return flags


def policy_of(flags: list[str]) -> str:
    if any(REGROUPING.fullmatch(flag) for flag in flags):
        return "port"
    contractions = [flag for flag in flags if flag.startswith("-ffp-contract=")]
    return "strict" if contractions[-1:] == ["-ffp-contract=off"] else "contract"


def may_need_another_processor(flags: list[str]) -> bool:
    return any(flag.startswith("-m") and not flag.endswith("=native") for flag in flags)
