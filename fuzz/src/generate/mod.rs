//! Well-typed programs from a seed. A generator is a set of patterns, in which `$` and a letter is a hole.

pub mod differentiable;
pub mod typed;

use fastrand::Rng;

trait Grammar {
    /// What a pattern is filled for, such as the type of its value.
    type Goal: Copy;

    fn random(&mut self) -> &mut Rng;

    /// Text for the hole with this letter, with at most `depth` levels of patterns in it.
    fn hole(&mut self, letter: char, goal: Self::Goal, depth: usize) -> String;

    fn fill(&mut self, pattern: &str, goal: Self::Goal, depth: usize) -> String {
        let (mut text, mut characters) = (String::new(), pattern.chars());
        while let Some(character) = characters.next() {
            match character {
                '$' => text += &self.hole(characters.next().expect("a hole has a letter"), goal, depth),
                _ => text.push(character),
            }
        }
        text
    }

    fn pick(&mut self, patterns: &[&str], goal: Self::Goal, depth: usize) -> String {
        let pattern = self.choose(patterns);
        self.fill(pattern, goal, depth)
    }

    fn choose<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// The same on every platform, which `Rng::usize` is not.
    fn below(&mut self, bound: usize) -> usize {
        self.random().u32(..bound as u32) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// A loop of some kind that runs at most three times. Its `counter` is never negative.
    fn any_loop(&mut self, counter: &str, condition: &str, body: &str) -> String {
        let i = counter;
        match self.below(6) {
            0 => format!("for (int {i} = 0; {i} < 3; {i}++) {{ {body} }}"),
            1 => format!("[MaxIters(3)] for (int {i} = 5; {i} > 0 && {condition}; {i} -= 2) {{ {body} }}"),
            2 => format!("{{ int {i} = 0; [MaxIters(3)] while ({i}++ < 3 && {condition}) {{ {body} }} }}"),
            3 => format!("{{ int {i} = 0; [MaxIters(2)] do {{ {body} }} while (++{i} < 2); }}"),
            4 => format!("[MaxIters(3)] for (int {i} = 0; {i} < 3; {i} += {condition} ? 1 : 2) {{ {body} }}"),
            _ => format!("[ForceUnroll] for (int {i} = 0; {i} < 2; {i}++) {{ {body} }}"),
        }
    }
}
