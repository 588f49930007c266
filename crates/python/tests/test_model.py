"""A model in files, in pickles, in threads and in other processes."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import edgecp


def test_a_model_answers_as_predict_does(edges, model):
    pd.testing.assert_frame_equal(model.predict(), edgecp.predict(edges))
    assert repr(model).startswith("<edgecp.Model: context, 90% intervals")
    assert "80 nodes and 600 edges" in repr(model)


def test_files_are_shared_with_the_command(edges, model, pairs, command, assert_same, tmp_path):
    model.save(tmp_path / "ours")
    command("fit", edges, "--save", tmp_path / "theirs", read=str)
    expected = command("predict", "--model", tmp_path / "ours", "--pairs", pairs, "--alpha", 0.05)
    assert_same(model.predict(pairs, alpha=0.05), expected)
    assert_same(edgecp.load(tmp_path / "theirs").predict(pairs, alpha=0.05), expected)


def test_another_level_lasts_for_one_call(model, pairs):
    usual = model.predict(pairs)
    assert (model.predict(pairs, alpha=0.5)["upper"] < usual["upper"]).all()
    pd.testing.assert_frame_equal(model.predict(pairs), usual)


def test_tuples_give_named_tuples(model):
    (answer,) = model.predict([(3, 5)])
    assert (answer.source, answer.target) == (3, 5)
    assert answer.lower < answer.prediction < answer.upper
    assert model.predict([]) == []
    assert pickle.loads(pickle.dumps(answer)) == answer


def test_a_pickle_keeps_the_index_and_the_types(edges):
    model = edgecp.fit(edges.astype({"source": "int16"}).set_axis(edges.index + 7))
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).predict(), model.predict())


def test_threads_may_share_a_model(model, pairs):
    with ThreadPoolExecutor(4) as pool:
        for answers in pool.map(model.predict, [pairs] * 40):
            pd.testing.assert_frame_equal(answers, model.predict(pairs))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_does_every_job(edges, pairs, model):
    def results():
        return [
            model.predict(pairs, alpha=0.2),
            edgecp.fit(edges).predict(),
            edgecp.audit(edges),
            edgecp.evaluate(edges).rows,
        ]

    expected = results()

    def work():
        assert all(map(pd.DataFrame.equals, results(), expected))

    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(timeout=60)
    assert child.exitcode == 0
