//! Talks to the referee. The strategy is in `strategy.rs`.

mod game;
mod strategy;
mod view;

mod pb {
    tonic::include_proto!("soloarena.v1");
}

use std::{env, error::Error, sync::LazyLock};

use pb::referee_service_client::RefereeServiceClient;
use pb::{Answer, Answers, DecisionKind, Hello, PlayRequest};
use pb::{answer::Choice, play_request, play_response};
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};
use tonic::transport::Endpoint;
use view::{Memory, View};

static PARAMS: LazyLock<serde_json::Value> = LazyLock::new(|| {
    let given = env::var("ARENA_PARAMS").unwrap_or("{}".into());
    serde_json::from_str(&given).expect("ARENA_PARAMS is JSON")
});

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut address = env::var("ARENA_ADDRESS")
        .map_err(|_| "ARENA_ADDRESS is not set. The arena starts this bot: try `arena check .`")?;
    if !address.starts_with("unix:") {
        address.insert_str(0, "http://");
    }
    let mut referee = RefereeServiceClient::new(Endpoint::from_shared(address)?.connect().await?);

    let (outbox, messages) = tokio::sync::mpsc::unbounded_channel();
    outbox.send(play_request::Message::Hello(Hello {
        protocol_version: 1,
        token: env::var("ARENA_TOKEN").unwrap_or_default(),
    }))?;
    let requests = UnboundedReceiverStream::new(messages).map(|message| PlayRequest {
        message: Some(message),
    });
    let mut responses = referee.play(requests).await?.into_inner();

    let mut memory = Memory::default();
    while let Some(response) = responses.message().await? {
        let batch = match response.message {
            Some(play_response::Message::Batch(batch)) => batch,
            Some(play_response::Message::Welcome(welcome)) => {
                memory.rules = welcome.rules.unwrap_or_default();
                continue;
            }
            _ => continue,
        };
        memory.seconds = batch.seconds;
        batch.endings.iter().for_each(|ending| memory.forget(ending.game_id));
        if !batch.decisions.is_empty() {
            let decisions = batch.decisions.into_iter();
            outbox.send(play_request::Message::Answers(Answers {
                batch_id: batch.batch_id,
                answers: decisions.map(|decision| answer(memory.view(decision))).collect(),
            }))?;
        }
    }
    Ok(())
}

fn answer(view: &View) -> Answer {
    let choice = match view.kind() {
        DecisionKind::Call => Choice::Call(strategy::call(view).into()),
        DecisionKind::Trumps => Choice::Trumps(strategy::trumps(view).into()),
        _ => Choice::Card(strategy::play(view).into()),
    };
    Answer {
        game_id: view.game_id,
        choice: Some(choice),
        ..view.take_reply()
    }
}
