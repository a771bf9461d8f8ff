//! Compares options on the same deals, and drops each as soon as it is unlikely to be much the best.

const DEALS_IN_A_ROUND: usize = 32;
/// How many standard errors of bad luck an option is allowed.
const BENEFIT_OF_THE_DOUBT: f64 = 2.0;
/// A gain so small is not worth more deals.
const NEGLIGIBLE_UNITS: f64 = 0.02;

struct Runner {
    option: usize,
    /// The pence from each deal.
    results: Vec<f64>,
    total: f64,
}

pub struct Race {
    runners: Vec<Runner>,
    negligible_pence: f64,
}

impl Race {
    pub fn new(options: usize, unit: f64) -> Race {
        let runners = (0..options).map(|option| Runner { option, results: Vec::new(), total: 0.0 });
        Race { runners: runners.collect(), negligible_pence: NEGLIGIBLE_UNITS * unit }
    }

    pub fn deals(&self) -> usize {
        self.runners[0].results.len()
    }

    pub fn is_decided(&self) -> bool {
        self.runners.len() == 1
    }

    pub fn add_deal(&mut self, pence_of_option: impl Fn(usize) -> f64) {
        for runner in &mut self.runners {
            let pence = pence_of_option(runner.option);
            runner.results.push(pence);
            runner.total += pence;
        }
        if self.deals() % DEALS_IN_A_ROUND == 0 {
            self.drop_the_hopeless();
        }
    }

    /// The best option, and its pence in an average deal.
    pub fn result(&self) -> (usize, f64) {
        let leader = &self.runners[self.leader()];
        (leader.option, leader.total / self.deals() as f64)
    }

    /// The first of those with the highest total.
    fn leader(&self) -> usize {
        let places = (0..self.runners.len()).rev();
        places.max_by(|&a, &b| self.runners[a].total.total_cmp(&self.runners[b].total)).expect("one is left")
    }

    fn drop_the_hopeless(&mut self) {
        let place = self.leader();
        let leader = self.runners.remove(place);
        self.runners.retain(|runner| possible_gain(runner, &leader) > self.negligible_pence);
        self.runners.push(leader);
        self.runners.sort_by_key(|runner| runner.option);
    }
}

/// The most pence a deal by which a runner may really be better than the leader.
fn possible_gain(runner: &Runner, leader: &Runner) -> f64 {
    let deals = leader.results.len() as f64;
    let mean = (runner.total - leader.total) / deals;
    let gaps = runner.results.iter().zip(&leader.results).map(|(own, leaders)| own - leaders);
    let squares: f64 = gaps.map(|gap| (gap - mean).powi(2)).sum();
    // A rare deal that decides the contract may not have come up yet, so one is allowed for.
    let unseen_gap = leader.results.iter().map(|pence| pence.abs()).sum::<f64>() / deals;
    mean + BENEFIT_OF_THE_DOUBT * (squares + unseen_gap.powi(2)).sqrt() / deals
}
