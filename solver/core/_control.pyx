"""The native pieces that every game shares. Built without CPU extensions."""

cdef extern from "core/cpu.h":
    bint cpu_runs_avx2_build()
    bint cpu_runs_avx512_build()
    bint cpu_runs_neon_build()


def cpu_runs():
    return {
        "portable": True,
        "neon": cpu_runs_neon_build(),
        "avx2": cpu_runs_avx2_build(),
        "avx512": cpu_runs_avx512_build(),
    }


cdef class Control:
    """Stops and watches one search, from any thread."""

    def stop(self):
        control_stop(&self.state)

    @property
    def stopped(self):
        return control_stopped(&self.state)

    @property
    def nodes(self):
        return control_nodes(&self.state)
