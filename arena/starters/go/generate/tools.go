//go:build tools

// This keeps the plugins in go.mod, in a way that Go 1.22 knows.
package main

import (
	_ "google.golang.org/grpc/cmd/protoc-gen-go-grpc"
	_ "google.golang.org/protobuf/cmd/protoc-gen-go"
)
