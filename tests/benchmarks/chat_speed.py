"""Times a token of examples/chat.xtl against transformers in float32, and measures peak memory.

Run it as `python tests/benchmarks/chat_speed.py [TOKENS]`, on Linux or macOS. It needs torch and
transformers, and downloads SmolLM2 once.

Each side is a process that streams its answer. A token's time runs from the first piece of the
answer to the last, so loading and the prompt are left out, and staging the step is counted.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = "Why is the sky blue?"  # whose answer is long
CHAT = str(Path(__file__).parents[2] / "examples" / "chat.xtl")
ROUNDS, MOST_GB = 3, 2.5
TARGETS = {"xetal": 1.5, "xetal --float32": 1.0}  # a token's time, over that of transformers


def answer_with_transformers(tokens):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer, TextStreamer

    class Streamer(TextStreamer):
        """Prints each token at once, where its parent would wait for the end of the word."""

        def put(self, ids):
            if ids.ndim == 1:  # the prompt is a matrix
                print(tokenizer.decode(ids, skip_special_tokens=True), end="", flush=True)

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    turns = [{"role": "user", "content": QUESTION}]
    prompt = tokenizer.apply_chat_template(
        turns, add_generation_prompt=True, return_tensors="pt", return_dict=True
    )
    model.generate(**prompt, max_new_tokens=tokens, do_sample=False, streamer=Streamer(tokenizer))


def measure(command, tokens):
    """The answer, the milliseconds for a token, and the peak memory in GB."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    pieces = []
    while piece := os.read(process.stdout.fileno(), 4096):
        pieces.append((piece, perf_counter()))
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(command)}")
    times = [time for piece, time in pieces if piece.strip()]
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    answer = b"".join(piece for piece, _ in pieces).strip()
    return answer, 1000 * (times[-1] - times[0]) / (tokens - 1), peak


def main(tokens):
    commands = {"transformers": [sys.executable, __file__, str(tokens), "--transformers"]}
    for name in TARGETS:
        commands[name] = [sys.executable, "-m", *name.split(), CHAT, "--", QUESTION, str(tokens)]
    runs = {name: [] for name in commands}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            runs[name].append(measure(command, tokens))
    theirs, is_met = median(ms for _, ms, _ in runs["transformers"]), True
    for name, results in runs.items():
        answers, times, peaks = zip(*results, strict=True)
        ratio, is_same = median(times) / theirs, set(answers) == {runs["transformers"][0][0]}
        figures = f"{median(times):6.1f} ms a token, ratio {ratio:.2f}, {max(peaks):.2f} GB"
        print(f"{name:16}{figures}{'' if is_same else ', and another answer'}")
        if name in TARGETS:
            is_met &= is_same and ratio <= TARGETS[name] and max(peaks) <= MOST_GB
    return 0 if is_met else 1


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 60
    sys.exit(answer_with_transformers(count) if "--transformers" in sys.argv else main(count))
