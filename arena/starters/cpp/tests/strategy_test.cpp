// A unit test to copy. Its fixture comes from: arena ask . position.json --json > fixture.json

#undef NDEBUG
#include "strategy.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <cassert>
#include <fstream>
#include <iostream>
#include <iterator>

namespace json = google::protobuf::util;

static View ViewIn(const char* name) {
  std::ifstream file(name);
  google::protobuf::Struct fixture;
  assert(json::JsonStringToMessage(std::string(std::istreambuf_iterator<char>(file), {}), &fixture).ok());
  std::string text;
  pb::Decision decision;
  assert(json::MessageToJsonString(fixture.fields().at("decision"), &text).ok());
  assert(json::JsonStringToMessage(text, &decision).ok());
  return View().Hear(decision);
}

int main() {
  // It wins a trick as cheaply as it can.
  assert(ChooseCard(ViewIn("fixture.json")) == pb::CARD_DQ);
  std::cout << "ok\n";
}
