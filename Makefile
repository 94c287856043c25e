PYTHON ?= python3
BIN := .venv/bin
C_FILES := $(shell find csrc tests -name '*.[ch]')
C_SOURCES := $(filter csrc/%.c,$(C_FILES))
CYTHON_FILES := $(shell find solver -name '*.pyx' -o -name '*.px[di]')
# With modules, clang parses the large headers of intrinsics only once.
STRICT := -std=c11 -Wall -Wextra -Werror -Icsrc -fsyntax-only -fmodules -fmodules-cache-path=build/clang
CLANG := $(if $(SOLVER_REQUIRE_CLANG),clang,$(shell command -v clang))
AVX2 := $(if $(filter x86_64,$(shell uname -m)),-mavx2 -mbmi -mbmi2 -mpopcnt -mfma)
AVX512 := $(AVX2) -mavx512bw -mavx512vl -mavx512dq -mavx512vnni
TEST_JOBS ?= 4
INSTALL := $(BIN)/pip install --quiet --no-compile --no-build-isolation --editable
# TRAIN=1 adds PyTorch, and with it the tests of the fit on a GPU.
DEV_INSTALLED := .venv/dev-installed $(if $(filter 1,$(TRAIN)),.venv/train-installed)

.PHONY: demo results test pytest fuzz lint linters lint-pages warnings format build wheel clean

demo: build
	$(BIN)/solver analyze position e5 c4,g4 d6,f3
	@echo
	$(BIN)/solver analyze position 1D,1R,2U,1U,1R/2R,2D,2R,1U,1D --time 1
	@echo
	$(BIN)/solver tournament auto greedy random --games 10 --time 0.05

results: build .venv/results-installed
	$(BIN)/python -m findings $(ARGS)

# Many tests wait for processes and pages, so the lint runs beside them.
test: build $(DEV_INSTALLED)
	@$(MAKE) --no-print-directory --jobs 2 pytest lint

pytest: build $(DEV_INSTALLED)
	$(BIN)/pytest --numprocesses $(TEST_JOBS) --dist worksteal

lint: linters warnings lint-pages

linters: build $(DEV_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy solver cli findings benchmarks
	$(BIN)/lint-imports
	PATH="$(BIN):$$PATH" cython-lint $(CYTHON_FILES)
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)

# Types, lint and layout of the JavaScript and CSS. Only this needs Node, so only CI insists on it.
lint-pages:
	@if command -v npm >/dev/null || [ -n "$$SOLVER_REQUIRE_BROWSER" ]; then \
	    $(MAKE) --no-print-directory node_modules/installed && npm run --silent check; \
	else echo "The pages' JavaScript was not checked: install Node.js 20.19 or newer."; fi

node_modules/installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	@touch $@

# The build itself shows the default compiler's warnings. This parses every build with clang too.
warnings:
	@for cc in $(CLANG); do for isa in "" $(if $(AVX2),"$(AVX2)" "$(AVX512)"); do \
	    $$cc $(STRICT) $$isa -DWORDS=1 $(C_SOURCES) || exit 1; \
	    $$cc $(STRICT) $$isa -DWORDS=2 $(filter csrc/catchup/%,$(C_SOURCES)) || exit 1; \
	done; done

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
	@test ! -d node_modules || npm run --silent format

build: .venv/built

# It takes the modules that `build` has compiled. Files left in build/lib.* would get into it.
wheel: build
	rm -rf build/lib.* dist/*.whl
	$(BIN)/pip wheel --quiet --no-build-isolation --no-deps --wheel-dir dist .

.venv/created:
	@command -v $(CC) >/dev/null || { echo "A C compiler is missing: install gcc or clang" \
	    "(Debian and Ubuntu: apt install build-essential; macOS: xcode-select --install)."; exit 1; }
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
	    { echo "Python 3.10 or newer is missing: install it, or name it in PYTHON=."; exit 1; }
	@$(PYTHON) -m venv .venv || \
	    { echo "Python's venv module is missing (Debian and Ubuntu: python3-venv)."; exit 1; }
	$(BIN)/pip install --quiet "setuptools>=77" "Cython>=3.0.11"
	@touch $@

# setup.py compiles only the modules whose sources have changed, however often it is called.
.venv/installed: pyproject.toml | .venv/created
	$(INSTALL) .
	@touch $@

.venv/built: setup.py $(filter csrc/%,$(C_FILES)) $(CYTHON_FILES) | .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

# OpenSpiel is left out where it has no wheel, and its tests skip.
.venv/dev-installed: .venv/installed | .venv/built
	$(INSTALL) ".[dev,cluster,results,openspiel]" --only-binary open_spiel || \
	    $(INSTALL) ".[dev,cluster,results]"
	@touch $@

.venv/train-installed: .venv/dev-installed
	$(INSTALL) ".[dev-train]"
	@touch $@

.venv/results-installed: .venv/installed | .venv/built
	$(INSTALL) ".[results]"
	@touch $@

clean:
	rm -rf .venv node_modules build dist *.egg-info
	find solver -name '*.so' -delete
