PYTHON ?= python3
BIN := .venv/bin
C_FILES := $(shell find csrc tests -name '*.[ch]')
CYTHON_FILES := $(shell find solver -name '*.pyx' -o -name '*.px[di]')
STRICT_CC = $(CC) -std=c11 -O2 -Wall -Wextra -Werror -Icsrc -c -o /dev/null
ISA_FLAGS := "" $(if $(filter x86_64,$(shell uname -m)),"-mavx2 -mbmi -mbmi2 -mpopcnt")

.PHONY: demo results test fuzz lint linters warnings format build clean

demo: build
	$(BIN)/solver analyze position e5 c4,g4 d6,f3
	@echo
	$(BIN)/solver analyze position 1D,1R,2U,1U,1R/2R,2D,2R,1U,1D --time 1
	@echo
	$(BIN)/solver tournament auto greedy random --games 10 --time 0.05

results: build .venv/results-installed
	$(BIN)/python -m findings $(ARGS)

test: build
	@$(MAKE) --no-print-directory --jobs 2 lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: linters warnings

linters: build .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy solver cli findings
	$(BIN)/lint-imports
	PATH="$(BIN):$$PATH" cython-lint $(CYTHON_FILES)
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)

warnings:
	@for isa in $(ISA_FLAGS); do \
	    for file in $$(find csrc -name "*.c"); do $(STRICT_CC) $$isa -DWORDS=1 $$file || exit 1; done; \
	    for file in csrc/catchup/*/*.c; do $(STRICT_CC) $$isa -DWORDS=2 $$file || exit 1; done; \
	done

# Every reader of outside input under atheris, with the C built for gcc's sanitizers.
FUZZ_SECONDS ?= 20
fuzz: build .venv/dev-installed
	$(BIN)/pip install --quiet atheris
	CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all" \
	    $(BIN)/python setup.py --quiet build --build-base build/fuzz --build-lib build/fuzz/lib
	LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc \
	    PYTHONPATH=build/fuzz/lib $(BIN)/python tests/fuzzing/fuzz.py build/fuzz $(FUZZ_SECONDS) $(READERS)

format: .venv/dev-installed
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .
	@$(BIN)/clang-format -i $(C_FILES)

build: .venv/built

.venv/created:
	@command -v $(CC) >/dev/null || { echo "A C compiler is missing: install gcc or clang" \
	    "(Debian and Ubuntu: apt install build-essential; macOS: xcode-select --install)."; exit 1; }
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
	    { echo "Python 3.10 or newer is missing: install it, or name it in PYTHON=."; exit 1; }
	@$(PYTHON) -m venv .venv || \
	    { echo "Python's venv module is missing (Debian and Ubuntu: python3-venv)."; exit 1; }
	$(BIN)/pip install --quiet "setuptools>=77" "Cython>=3.0.11"
	@touch $@

# An editable install builds everything; after that, only what has changed is built again.
.venv/installed: pyproject.toml | .venv/created
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	@touch $@ .venv/built

.venv/built: setup.py $(filter csrc/%,$(C_FILES)) $(CYTHON_FILES) | .venv/installed
	@test -z "$$(find $^ -newer $@)" || $(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

# Every extra, under its markers. OpenSpiel is left out where it has no wheel, and its tests skip.
.venv/dev-installed: .venv/installed
	@$(BIN)/python -c 'import importlib.metadata as m; print(*m.requires("catchup-complexity-solver"), \
	    sep="\n")' | sed 's/extra == "[a-z]*"/python_version >= "3"/' > .venv/extras.txt
	$(BIN)/pip install --quiet --only-binary open_spiel -r .venv/extras.txt || \
	    grep -v '^open.spiel' .venv/extras.txt | $(BIN)/pip install --quiet -r /dev/stdin
	@touch $@

.venv/results-installed: .venv/installed
	$(BIN)/pip install --quiet $$($(BIN)/python -c 'import importlib.metadata as m; \
	    print(*(r.split(";")[0] for r in m.requires("catchup-complexity-solver") if "results" in r))')
	@touch $@

clean:
	rm -rf .venv build dist *.egg-info
	find solver -name '*.so' -delete
