"""Trained networks as plain NetLogo code, which rounds exactly as `kernels.predict_utilities` does."""

from pathlib import Path
from textwrap import fill

from pybridge.errors import PybridgeError
from pybridge.injection import NUMBER_OF_SELF
from pybridge.language.literals import to_netlogo
from pybridge.language.model import Model
from pybridge.language.outline import Definition, outline
from pybridge.language.tokens import tokenize
from pybridge.learning.deciders import NetworkDeciders
from pybridge.learning.study import LearningStudy
from pybridge.study_files import copy_data_files

_INFO = """## TRAINED NETWORKS

In this copy of the model, the {agents} decide by neural networks that pybridge trained ({count} of them, in \
the mode "{mode}", with seed {seed}). At the start of `{procedure}`, each predicts the utility of every \
action from what it senses, and puts the best in `{action}`. The networks are at the end of the Code tab. \
They no longer learn, so they do not adapt if you change the game.

"""


def export_agents(agents: NetworkDeciders, file: Path, overwrite: bool) -> Path:
    model = standalone_model(agents)
    file = file.expanduser()
    if file.suffix.lower() != f".{model.format}":
        raise PybridgeError(
            f"The model is in the .{model.format} format, so {file.name} must end that way too."
        )
    if file.exists() and not overwrite:
        raise PybridgeError(f"{file} exists. Choose another name, or delete it first.")
    copy_data_files(agents.study, file.parent)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(model.text, encoding="utf-8", newline="\n")
    return file


def standalone_model(agents: NetworkDeciders) -> Model:
    """The study's model, with its parameters in the widgets and the networks deciding at each tick."""
    study = agents.study
    model = study.obedient_model.inlined().with_values(study.fixed_parameters())
    host = _host(study, model)
    start = host.tokens[1].end
    if study.decide:
        code = f"{model.code[:start]}\n  networks-decide\n{model.code[host.tokens[-1].start :]}"
    else:
        code = f"{model.code[:start]}\n  networks-decide{model.code[start:]}"
    info = _INFO.format(
        agents=study.agents,
        count=len(agents),
        mode=study.mode,
        seed=agents.provenance["seed"],
        procedure=host.name,
        action=study.action,
    )
    return with_networks(model, agents, code).with_info(info + model.info)


def with_networks(model: Model, agents: NetworkDeciders, code: str | None = None) -> Model:
    """The model with the networks' procedures after its code tab, or after `code` in its place."""
    added = _procedures(agents)
    taken = {token.name for source in model.sources.values() for token in tokenize(source)}
    for definition in outline(added).definitions:
        if definition.name in taken:
            raise PybridgeError(
                f'{model.path.name} already uses the name "{definition.name}". Rename it there.'
            )
    return model.with_code(f"{(code or model.code).rstrip()}\n{added}{_weights(agents)}")


def _host(study: LearningStudy, model: Model) -> Definition:
    name = tokenize(study.decide or study.go)[0].name
    for definition in outline(model.code).definitions:
        if definition.name == name and not definition.reports and not definition.inputs:
            return definition
    raise PybridgeError(
        f'The networks must be called from a procedure without inputs, and "{name}" is not one. Start `go` '
        "with such a procedure, or name one in `decide`."
    )


def _procedures(agents: NetworkDeciders) -> str:
    study = agents.study
    sensed = len(study.senses)
    senses = "".join(f"\n    (network-number ({_closed(sense)}))" for sense in study.senses.values())
    if study.numeric_actions:
        options, push, weights = "network-actions", "nn-option * nn-weight", f"(item {sensed} nn-rows)"
    else:
        options, push, weights = (
            f"sublist nn-rows {sensed} {sensed + len(study.actions)}",
            "nn-weight",
            "nn-option",
        )
    return f"""
;;;
;;; Neural networks, trained by pybridge
;;;

; All sense and choose before any acts, and no random numbers are drawn.
to networks-decide
  let nn-agents sort ({_closed(study.agents)})
  let nn-choices map [ nn-agent -> [ network-action ] of nn-agent ] nn-agents
  (foreach nn-agents nn-choices [ [ nn-agent nn-choice ] -> ask nn-agent [ set {study.action} nn-choice ] ])
end

; The action of the highest predicted utility, and the first of them on a tie.
to-report network-action  ; agent reporter
  let nn-utilities network-utilities network-senses
  report item (position (max nn-utilities) nn-utilities) network-actions
end

; The predicted utilities, from 0 for the worst action to 1 for the best.
to-report network-scores  ; agent reporter
  let nn-utilities network-utilities network-senses
  let nn-worst min nn-utilities
  let nn-span max nn-utilities - nn-worst
  report map [ nn-value -> ifelse-value nn-span > 0 [ (nn-value - nn-worst) / nn-span ] [ 0 ] ] nn-utilities
end

to-report network-actions
  report {to_netlogo(study.actions)}
end

to-report network-senses  ; agent reporter
  report (list{senses})
end

to-report network-number [ nn-value ]
  report (ifelse-value nn-value = true [ 1 ] nn-value = false [ 0 ] [ nn-value ])
end

; What this agent expects of each action when it senses NN-SENSED.
to-report network-utilities [ nn-sensed ]  ; agent reporter
  let nn-identity network-number ({_closed(study.identity or NUMBER_OF_SELF)})
  let nn-place position nn-identity {to_netlogo(agents.population.identities)}
  if nn-place = false [ error (word "Agent " nn-identity " has no trained network.") ]
  let nn-rows item nn-place network-weights
  let nn-drives item (length nn-rows - 3) nn-rows
  let nn-outputs item (length nn-rows - 2) nn-rows
  (foreach nn-sensed (sublist nn-rows 0 {sensed}) [ [ nn-sense nn-weights ] ->
    set nn-drives (map [ [ nn-drive nn-weight ] -> nn-drive + nn-sense * nn-weight ] nn-drives nn-weights)
  ])
  report map [ nn-option ->
    last nn-rows + sum (map [ [ nn-drive nn-weight nn-output ] ->
      nn-output * network-rectify (nn-drive + {push})
    ] nn-drives {weights} nn-outputs)
  ] {options}
end

to-report network-rectify [ nn-value ]
  report ifelse-value nn-value > 0 [ nn-value ] [ 0 ]
end
"""


def _closed(code: str) -> str:
    """`code`, such that a comment at its end cannot swallow what follows."""
    return f"{code}\n" if ";" in code else code


def _weights(agents: NetworkDeciders) -> str:
    def lines(row: object) -> str:
        return fill(
            to_netlogo(row), 110, initial_indent=" " * 6, subsequent_indent=" " * 7, break_on_hyphens=False
        )

    networks = "".join(
        "    [\n" + "\n".join(map(lines, [*network.layer, network.output_bias])) + "\n    ]\n"
        for network in agents.networks
    )
    return f"""
; For each network: the hidden units' weights for each sense and for the action, their biases, their weights
; in the output, and the output's bias.
to-report network-weights
  report [
{networks}  ]
end
"""
