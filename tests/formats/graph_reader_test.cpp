#include "ktour/boards.hpp"
#include "support.hpp"

namespace ktour {
namespace {

GraphFile graph_in(const std::string& text) {
    std::istringstream in(text);
    return read_graph(in, "in.txt");
}

TEST(GraphReader, ReadsOneGraphInEveryFormat) {
    const std::vector<std::pair<int, int>> edges{{0, 2}, {0, 4}, {1, 3}, {3, 4}};
    const char* const adjacency_lists =
        "DIMENSION: 5\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n1 3 5 -1\n4 2 5 -1\n-1\n";
    for (const char* const text :
         {"DQc\n", ">>graph6<<DQc\r\n", "0 2\n0 4\n1 3\n3 4\n",
          "# title\n4 3 {}\n0 2 {'weight': 2}\n0 4 {}\n1 3 {}\n",
          "source,target\na,c\na,e\nb,d\n\"d\",\"e\"\n", "0 2 1.5\n0 4 2\n1 3 1\n3 4 1e-3\n",
          "(0, 0) (0, 2) {}\n(0, 0) (0, 4) {}\n(0, 1) (0, 3) {}\n(0, 3) (0, 4) {}\n",
          "c five\np edge 5 4\ne 1 3\ne 1 5\ne 2 4\ne 4 5\n",
          "NAME : g\nTYPE : HCP\nDIMENSION : 5\nEDGE_DATA_SECTION\n1 3\n1 5\n2 4\n4 5\n-1\nEOF\n",
          adjacency_lists}) {
        EXPECT_EQ(graph_in(text).board.graph().value().edges, edges) << text;
    }
}

TEST(GraphReader, DropsLoopsAndRepeats) {
    const GraphFile file = graph_in("a b\nb a\nc c\nb c\n");
    EXPECT_EQ(file.board.graph().value().edges.size(), 2U);
    EXPECT_EQ(file.repeated_edges, 1U);
    EXPECT_EQ(file.loops, 1U);
}

TEST(GraphReader, RefusesWithTheLine) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"a b\nb -> c\n", "line 2: this is an arc"},
             {"p sp 2 1\na 1 2 3\n", "line 1: a DIMACS file of kind 'sp' is directed"},
             {"p edge 3 3\ne 1 2\ne 2 3\n", "line 1: this says 3 edges"},
             {"p edge 3 1\ne 1 4\n", "line 2: '4' is no vertex"},
             {"TYPE : HCP\nDIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2",
              "line 5: the edges are cut short"},
             {"TYPE : ATSP\nDIMENSION : 3\n", "line 1: only the type HCP"},
             {"&DI?AO?\n", "digraph6"},
             {"DQ\n", "wrong length"},
             {"DQc\nDQc\n", "line 2"},
             {"1 2 3 4\n2 3\n3 4\n", "line 1: each line"},
             {"3 3\n1 2\n2 3\n3 1\n", "line 1: this could be an edge or the numbers"},
             {"My graph\n1 2\n2 3\n3 1\n", "line 1: this could be an edge or a title"},
             {"My graph\nsource,target\na,b\n", "line 2: this could be an edge or the heading"},
             {"1E+00,2\n2E+00,3\n3E+00,1\n", "line 1: '1E+00' and '1' could be one vertex"},
             {"", "empty"}}) {
        EXPECT_TRUE(mentions(refusal([&] { return graph_in(text); }), cause));
    }
}

TEST(GraphReader, ListsOfMovesTakeEveryKindOfName) {
    const Board graph = graph_in("a-1 b\nb 2\n2 3\n").board;
    EXPECT_EQ(move_name(parse_moves("a-1-b,2-3", graph).at(0), graph), "a-1-b");
    EXPECT_EQ(parse_squares("2,3", graph).size(), 2U);
    EXPECT_EQ(parse_moves("0,0-1,2 (1, 2)-(2, 4)", Board(5, 5)),
              parse_moves("a5-c4, c4-e3", Board(5, 5)));
    EXPECT_EQ(parse_square("1,0,2", Board::box(2, 3, 4)), (Square{3, 2}));
}

}  // namespace
}  // namespace ktour
