OAPI_CODEGEN  := github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2

# Tools are built outside the module, so they stay out of its dependency graph.
TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS):$(PATH)

.PHONY: build dev test test-qemu bench lint generate check-generated clean

build:
	go build -o bin/ ./cmd/...

dev: build
	exec bin/schedulerd dev $(ARGS)

test:
	go test -race ./...

# Needs qemu-system-x86_64.
test-qemu:
	go test -race -tags qemu -run QEMU $$(grep -rl --include='*_test.go' '^//go:build qemu' . | xargs -n 1 dirname | sort -u)

bench: build
	go run ./bench $(ARGS)

lint:
	@command -v golangci-lint >/dev/null || GOBIN=$(TOOLS) go install $(GOLANGCI_LINT)
	env golangci-lint run ./...
	go vet -tags qemu ./...

generate: $(TOOLS)/oapi-codegen
	go generate ./...

check-generated: $(TOOLS)/oapi-codegen
	@before=$$(find . -name '*.gen.go' | sort | xargs cksum); go generate ./... || exit; \
	[ "$$before" = "$$(find . -name '*.gen.go' | sort | xargs cksum)" ] || { echo 'Generated code was out of date; commit it.'; exit 1; }
	go mod tidy -diff

$(TOOLS)/oapi-codegen:
	GOBIN=$(TOOLS) go install $(OAPI_CODEGEN)

clean:
	rm -rf bin $(TOOLS)
