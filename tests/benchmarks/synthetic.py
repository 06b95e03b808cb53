"""Seeded synthetic data sets, written once into a folder with a data set file for hgl."""

import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

CLUSTERS = 200
LATENT = 12
FEATURES = 64
LABELS = 32
LABELLED_SHARE = 0.1
FEW_LABELS = 100
WORDS = 9_064
TOPICS = 100
POST_LENGTH = 120


@dataclass(frozen=True)
class Clusters:
    """Overlapping Gaussian clusters in a latent space. Each view is tanh of its own linear map of
    that space, plus noise. The rows come in random order, and the first tenth is labelled."""

    rows: int
    views: int = 1
    multiclass: bool = False

    def write(self, parent: Path) -> Path:
        """Returns the data set file. Beside it lie view0.npy, ... and labels.npy."""
        kind = "classes" if self.multiclass else "labels"
        description = parent / f"clusters-{self.rows}-{self.views}-{kind}" / "data.yaml"
        if description.exists():
            return description
        folder = description.parent
        folder.mkdir(parents=True, exist_ok=True)

        # The model has its own seed, so every size is a sample of the same population.
        model = np.random.default_rng(0)
        sample = np.random.default_rng(1)
        centres = 1.5 * model.standard_normal((CLUSTERS, LATENT))
        directions = model.standard_normal((LATENT, LABELS)) / np.sqrt(LATENT)
        cluster = sample.integers(CLUSTERS, size=self.rows)
        latent = centres[cluster] + sample.standard_normal((self.rows, LATENT))
        for view in range(self.views):
            mapping = 0.5 * model.standard_normal((LATENT, FEATURES)) / np.sqrt(LATENT)
            features = np.tanh(latent @ mapping)
            features += 0.05 * sample.standard_normal(features.shape)
            np.save(folder / f"view{view}.npy", features)
        labels: NDArray[Any] = cluster % LABELS
        if not self.multiclass:
            labels = (latent @ directions > 1.5).astype(np.int8)
        np.save(folder / "labels.npy", labels)
        write_training_rows(folder, self.rows)

        views = "".join(f"  view{v}: {{file: view{v}.npy}}\n" for v in range(self.views))
        key = "class" if self.multiclass else "labels"
        description.write_text(
            f"hgl: 1\n{key}: {{file: labels.npy}}\nsplit: {{train: train.txt}}\nviews:\n{views}"
        )
        return description


def labelled_rows(rows: int) -> int:
    return round(LABELLED_SHARE * rows)


def write_training_rows(folder: Path, rows: int) -> None:
    (folder / "train.txt").write_text("".join(f"{row}\n" for row in range(labelled_rows(rows))))


def write_few_labels(parent: Path, rows: int) -> Path:
    """One view of those clusters, with ten classes, and the first hundred rows labelled."""
    clusters = Clusters(rows, multiclass=True).write(parent).parent
    np.save(clusters / "ten.npy", np.load(clusters / "labels.npy") % 10)
    (clusters / "few.txt").write_text("".join(f"{row}\n" for row in range(FEW_LABELS)))
    description = clusters / "few.yaml"
    description.write_text(
        "hgl: 1\nclass: {file: ten.npy}\nsplit: {train: few.txt}\n"
        "views: {view0: {file: view0.npy}}\n"
    )
    return description


def draw_topics(random: np.random.Generator) -> NDArray[Any]:
    """For each topic, the probability of each word."""
    zipf = 1 / np.arange(10, WORDS + 10)
    vocabulary: NDArray[Any] = zipf * random.gamma(0.1, size=(TOPICS, WORDS))
    vocabulary /= vocabulary.sum(axis=1, keepdims=True)
    return vocabulary


def write_forum_posts(parent: Path) -> Path:
    """Word counts in the shape of the paper's Tudiabetes data: 10,521 posts over 9,064 words. A
    post mixes a few of 100 topics, and is labelled with the groups of its main ones."""
    posts, groups = 10_521, 21
    description = parent / "forum" / "data.yaml"
    if description.exists():
        return description
    description.parent.mkdir(parents=True, exist_ok=True)

    random = np.random.default_rng(2)
    vocabulary = draw_topics(random)
    lines = []
    for mixture in random.dirichlet(np.full(TOPICS, 0.03), size=posts):
        counts = random.multinomial(1 + random.poisson(POST_LENGTH), mixture @ vocabulary)
        main_topics = np.flatnonzero(mixture >= 0.5 * mixture.max())
        labels = ",".join(str(group) for group in np.unique(main_topics % groups))
        cells = " ".join(f"{word + 1}:{counts[word]}" for word in np.flatnonzero(counts))
        lines.append(f"{labels} {cells}\n")
    (description.parent / "posts.svm").write_text("".join(lines))
    description.write_text(
        "hgl: 1\ndata: posts.svm\nsplit: {test_fraction: 0.5}\nviews:\n"
        "  words: {transform: [tfidf, l2]}\n"
        "  topics: {transform: [{type: plsa, topics: 100}]}\n"
    )
    return description


def write_text(parent: Path, posts: int) -> Path:
    """Any number of such posts, as TF-IDF rows of length 1 in text.mat."""
    description = parent / f"text-{posts}" / "text.yaml"
    if description.exists():
        return description
    description.parent.mkdir(parents=True, exist_ok=True)

    random = np.random.default_rng(2)
    vocabulary = draw_topics(random)
    mixtures = random.dirichlet(np.full(TOPICS, 0.03), size=posts)
    uses = random.multinomial(1 + random.poisson(POST_LENGTH, size=posts), mixtures).T
    rows = np.concatenate([np.repeat(np.arange(posts), of_topic) for of_topic in uses])
    words = np.concatenate([random.choice(WORDS, n.sum(), p=p) for n, p in zip(uses, vocabulary)])
    sparse = import_module("scipy.sparse")
    counts = sparse.csr_matrix((np.ones(len(rows)), (rows, words)), (posts, WORDS))
    weighted = import_module("sklearn.feature_extraction.text").TfidfTransformer()
    matrices = {"words": weighted.fit_transform(counts)}
    import_module("scipy.io").savemat(description.with_suffix(".mat"), matrices)
    np.save(description.parent / "labels.npy", mixtures.argmax(axis=1) % 2)
    description.write_text("hgl: 1\nclass: {file: labels.npy}\nviews: {words: {file: text.mat}}\n")
    return description


def write_tags(parent: Path, rows: int, labels: int) -> Path:
    """One view, in which each row has the hundredth of the labels that lie most in its direction.
    Half of the rows are labelled."""
    description = parent / f"tags-{rows}-{labels}" / "data.yaml"
    if description.exists():
        return description
    description.parent.mkdir(parents=True, exist_ok=True)

    random = np.random.default_rng(4)
    latent = random.standard_normal((rows, LATENT))
    np.save(description.parent / "view0.npy", latent @ random.standard_normal((LATENT, FEATURES)))
    directions = random.standard_normal((LATENT, labels))
    affinity = latent @ (directions / np.linalg.norm(directions, axis=0))
    chosen = affinity > np.quantile(affinity, 0.99, axis=1, keepdims=True)
    np.save(description.parent / "labels.npy", chosen.astype(np.int8))
    description.write_text(
        "hgl: 1\nlabels: {file: labels.npy}\nsplit: {test_fraction: 0.5}\n"
        "views: {view0: {file: view0.npy}}\n"
    )
    return description


def write_genes(parent: Path, genes: int, samples: int) -> Path:
    """A table with a column for each sample, in cBioPortal's layout, and the samples' classes."""
    description = parent / f"genes-{genes}-{samples}" / "data.yaml"
    if description.exists():
        return description
    description.parent.mkdir(parents=True, exist_ok=True)

    random = np.random.default_rng(5)
    patients = [f"SY-{number:05}" for number in range(samples)]
    rows = "".join(f"{patient}\t{random.choice(['A', 'B'])}\n" for patient in patients)
    description.with_name("clinical.tsv").write_text("PATIENT_ID\tSUBTYPE\n" + rows)
    with description.with_name("expression.tsv").open("w") as table:
        names = (f"{patient}-01" for patient in random.permutation(patients))
        print("Hugo_Symbol", "Entrez_Gene_Id", *names, sep="\t", file=table)
        for gene in range(genes):
            levels = random.lognormal(random.normal(5, 2), 0.7, samples).round(4)
            print(f"SYN{gene}", gene + 1, *levels.tolist(), sep="\t", file=table)
    description.write_text(
        "hgl: 1\ndata: clinical.tsv\nclass: SUBTYPE\nviews: {rna: expression.tsv}\n"
    )
    return description


def main(folder: str, kind: str, *words: str) -> None:
    """FOLDER, then forum, text|few ROWS, tags ROWS LABELS, genes GENES SAMPLES, or
    labels|classes ROWS VIEWS. Prints the data set file."""
    sizes = [int(word) for word in words]
    if kind == "forum":
        print(write_forum_posts(Path(folder)))
    elif kind == "text":
        print(write_text(Path(folder), *sizes))
    elif kind == "genes":
        print(write_genes(Path(folder), *sizes))
    elif kind == "few":
        print(write_few_labels(Path(folder), *sizes))
    elif kind == "tags":
        print(write_tags(Path(folder), *sizes))
    else:
        print(Clusters(sizes[0], sizes[1], kind == "classes").write(Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
