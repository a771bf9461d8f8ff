// A unit test to copy. Its fixture comes from: arena ask . position.json --json > fixture.json

package main

import (
	"encoding/json"
	"os"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	pb "bot/gen/soloarena/v1"
)

func viewIn(t *testing.T, file string) *View {
	var fixture struct{ Decision json.RawMessage }
	var decision pb.Decision
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &fixture)
	}
	if err == nil {
		err = protojson.Unmarshal(fixture.Decision, &decision)
	}
	if err != nil {
		t.Fatal(err)
	}
	return NewMemory().View(&decision)
}

func TestItWinsATrickAsCheaplyAsItCan(t *testing.T) {
	if card := chooseCard(viewIn(t, "fixture.json")); card != pb.Card_CARD_DQ {
		t.Errorf("it played %v", card)
	}
}
