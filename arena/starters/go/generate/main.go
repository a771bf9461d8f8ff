// Generate writes the protocol's types into gen/, with no need for protoc.
package main

import (
	"bytes"
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/pluginpb"
)

const source = "soloarena/v1/arena.proto"

var plugins = []string{
	"google.golang.org/protobuf/cmd/protoc-gen-go",
	"google.golang.org/grpc/cmd/protoc-gen-go-grpc",
}

func main() {
	compiler := protocompile.Compiler{
		Resolver:       &protocompile.SourceResolver{ImportPaths: []string{"proto"}},
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), source)
	check(err)
	request := &pluginpb.CodeGeneratorRequest{FileToGenerate: []string{source}}
	request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(files[0]))
	input, err := proto.Marshal(request)
	check(err)

	for _, plugin := range plugins {
		command := exec.Command("go", "run", plugin)
		command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
		output, err := command.Output()
		check(err)
		var response pluginpb.CodeGeneratorResponse
		check(proto.Unmarshal(output, &response))
		if response.Error != nil {
			log.Fatal(response.GetError())
		}
		for _, file := range response.File {
			path := filepath.Join("gen", file.GetName())
			check(os.MkdirAll(filepath.Dir(path), 0o755))
			check(os.WriteFile(path, []byte(file.GetContent()), 0o644))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
