# The suites that run the built binary beside real Prow, Boskos and Kubernetes.
# Each target installs what it needs under .tools/.

GO ?= go

# conda-forge's builds, and the nearest release that setup-envtest offers.
CONDA_PACKAGES := kubernetes-server=1.34.3 etcd=3.4.16
ENVTEST_KUBERNETES := 1.34.x
SETUP_ENVTEST := sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.2

E2E_TOOLS := $(CURDIR)/.tools
E2E_KUBE := $(or $(abspath $(KUBEBUILDER_ASSETS)),$(E2E_TOOLS)/kube/bin)
E2E_TEST := KUBEBUILDER_ASSETS='$(E2E_KUBE)' $(GO) test -count=1

# SEED picks the faults and their order. E2E_FLAGS goes to go test, as in E2E_FLAGS='-v -run TestRerun'.
SEED ?= 1
FAULTS ?= 200

.PHONY: test-e2e soak e2e-setup prow-tools kube-tools

test-e2e: e2e-setup ## Run the end-to-end suite and a short soak
	$(E2E_TEST) -p 1 -parallel 4 -timeout 30m -tags e2e,soak $(E2E_FLAGS) ./test/e2e ./test/soak

soak: e2e-setup ## Run the bot under FAULTS injected faults, picked by SEED
	$(E2E_TEST) -v -timeout 2h -tags soak ./test/soak -args -faults=$(FAULTS) -seed=$(SEED)

e2e-setup: bin/scalewarden prow-tools kube-tools

# The go command knows whether these are up to date.
prow-tools:
	$(GO) build -C test/e2e/prow -o '$(E2E_TOOLS)/' tool
	$(GO) build -C test/e2e/boskos -o '$(E2E_TOOLS)/' tool

kube-tools:
	@set -e; \
	if [ -x '$(E2E_KUBE)/kube-apiserver' ] && [ -x '$(E2E_KUBE)/etcd' ]; then \
		exit 0; \
	elif [ -n '$(KUBEBUILDER_ASSETS)' ]; then \
		echo 'KUBEBUILDER_ASSETS is $(E2E_KUBE), which lacks kube-apiserver or etcd' >&2; exit 1; \
	fi; \
	rm -rf '$(E2E_TOOLS)/kube'; \
	if command -v micromamba >/dev/null; then \
		echo 'Installing $(CONDA_PACKAGES) from conda-forge'; \
		micromamba create --quiet --yes --prefix '$(E2E_TOOLS)/kube' --override-channels --channel conda-forge $(CONDA_PACKAGES); \
	else \
		echo 'Installing Kubernetes $(ENVTEST_KUBERNETES) with setup-envtest'; \
		assets=$$($(GO) run $(SETUP_ENVTEST) use $(ENVTEST_KUBERNETES) --bin-dir '$(E2E_TOOLS)/envtest' --print path); \
		mkdir -p '$(E2E_TOOLS)/kube'; \
		ln -s "$$assets" '$(E2E_KUBE)'; \
	fi
