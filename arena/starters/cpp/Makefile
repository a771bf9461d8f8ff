PROTO := proto/soloarena/v1/arena.proto
GENERATED := build/soloarena/v1/arena
OBJECTS := $(patsubst %.cpp,build/%.o,$(wildcard *.cpp)) $(GENERATED).pb.o $(GENERATED).grpc.pb.o

CXXFLAGS ?= -O2 -Wall
CPPFLAGS += -std=c++17 -Ibuild $(shell pkg-config --cflags grpc++ protobuf)
LDLIBS += $(shell pkg-config --libs grpc++ protobuf)

bot: $(OBJECTS)
	$(CXX) $(LDFLAGS) -o $@ $^ $(LDLIBS)

build/%.o: %.cpp $(wildcard *.h) $(GENERATED).pb.h
	$(REUSE) $(CXX) $(CPPFLAGS) $(CXXFLAGS) -c -o $@ $<

$(GENERATED).%.o: $(GENERATED).pb.h
	$(REUSE) $(CXX) $(CPPFLAGS) -O1 -c -o $@ $(@:.o=.cc)

$(GENERATED).pb.h: $(PROTO)
	@command -v grpc_cpp_plugin >/dev/null || { echo "grpc_cpp_plugin: not found" >&2; exit 1; }
	mkdir -p build
	protoc -Iproto --cpp_out=build --grpc_out=build --plugin=protoc-gen-grpc="$$(command -v grpc_cpp_plugin)" $<

build/strategy_test: tests/strategy_test.cpp $(filter-out build/main.o,$(OBJECTS))
	$(CXX) $(CPPFLAGS) -I. $(LDFLAGS) -o $@ $^ $(LDLIBS)

.PHONY: test clean
test: build/strategy_test
	$<

clean:
	rm -rf bot build
