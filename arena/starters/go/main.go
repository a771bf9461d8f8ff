// A Solo Whist bot. This file talks to the referee, and the strategy is in strategy.go.
package main

//go:generate go run ./generate

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "bot/gen/soloarena/v1"
)

func main() {
	address := os.Getenv("ARENA_ADDRESS")
	if address == "" {
		log.Fatal("ARENA_ADDRESS is not set. The arena starts this bot: try `arena check .`")
	}
	if given := os.Getenv("ARENA_PARAMS"); given != "" {
		if err := json.Unmarshal([]byte(given), &params); err != nil {
			log.Fatal(err)
		}
	}
	if err := run(address); err != io.EOF {
		log.Fatal(err)
	}
}

func run(address string) error {
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer connection.Close()
	stream, err := pb.NewRefereeServiceClient(connection).Play(context.Background())
	if err != nil {
		return err
	}
	hello := &pb.Hello{ProtocolVersion: 1, Token: os.Getenv("ARENA_TOKEN")}
	if err := stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Hello{Hello: hello}}); err != nil {
		return err
	}
	memory := NewMemory()
	for {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		if welcome := response.GetWelcome(); welcome != nil {
			memory.Rules = welcome.Rules
		}
		batch := response.GetBatch()
		for _, ending := range batch.GetEndings() {
			delete(memory.Games, ending.GameId)
		}
		if len(batch.GetDecisions()) == 0 {
			continue
		}
		memory.Seconds = batch.Seconds
		reply := &pb.Answers{BatchId: batch.BatchId}
		for _, decision := range batch.Decisions {
			reply.Answers = append(reply.Answers, answer(memory.View(decision)))
		}
		if err := stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Answers{Answers: reply}}); err != nil {
			return err
		}
	}
}

func answer(view *View) *pb.Answer {
	reply := &pb.Answer{GameId: view.GameId}
	switch view.Kind {
	case pb.DecisionKind_DECISION_KIND_CALL:
		reply.Choice = &pb.Answer_Call{Call: chooseCall(view)}
	case pb.DecisionKind_DECISION_KIND_TRUMPS:
		reply.Choice = &pb.Answer_Trumps{Trumps: chooseTrumps(view)}
	case pb.DecisionKind_DECISION_KIND_CARD:
		reply.Choice = &pb.Answer_Card{Card: chooseCard(view)}
	}
	reply.Note, reply.Metrics = view.Note, view.Metrics
	return reply
}
