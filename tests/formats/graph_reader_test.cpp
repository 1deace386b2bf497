#include "ktour/boards.hpp"
#include "support.hpp"

namespace ktour {
namespace {

GraphFile graph_in(const std::string& text, const GraphOptions& options = {}) {
    std::istringstream in(text);
    return read_graph(in, "in.txt", options);
}

/// Its edges by their names, or the reason that it was refused.
std::string edges_in(const std::string& text, const GraphOptions& options = {}) try {
    const Board board = graph_in(text, options).board;
    std::string edges = std::to_string(board.cols()) + ":";
    for (const auto& [a, b] : board.graph()->edges)
        edges += " " + move_name({{0, a}, {0, b}}, board);
    return edges;
} catch (const Error& error) {
    return error.what();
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

TEST(GraphReader, FindsTheEdgesInASheet) {
    for (const char* const text :
         {"target,source\nelm,ash\nfir,elm\n", "from,to,road\nash,elm,by the mill\nelm,fir,old\n",
          "cost;from;to\n1,5;ash;elm\n2;elm;fir\n", "My trees,\n,\nleft,right\nash,elm\nelm,fir\n",
          "ash near elm\nelm near fir\n", "\"\"\nash,elm\n\"\",\"\"\nelm,fir\nelm,ash\n",
          "from,to\n-,-\nash,elm\nelm,fir\n", "\"a\",\"b\"\n\"ash\",\"elm\"\n\"elm\",\"fir\"\n"})
        EXPECT_EQ(edges_in(text), "3: ash-elm elm-fir") << text;
    EXPECT_EQ(edges_in("New York,Rome\nRome,\"Paris, TX\"\n"), "3: Rome-New York Rome-Paris, TX");
    EXPECT_EQ(graph_in("src dst\n1 2\n2 3\n").passed_over,
              std::vector<std::string>{"line 1, 'src dst'"});
}

TEST(GraphReader, ReadsWeightedMatricesAndMarkedRows) {
    for (const char* const text :
         {"0,2,-1,4\n2,0,4,-1\n-1,4,0,6\n4,-1,6,0\n",
          "0 2 INF 4\n2 0 4 INF\nINF 4 0 6\n4 INF 6 0\n", "0 2 - 4\n2 0 4 -\n- 4 0 6\n4 - 6 0\n",
          "0 2 0 3\n2 0 5 0\n0 5 0 7\n3 0 7 0\n", "0,2,,3\n2,0,5,\n,5,0,7\n3,,7,0\n",
          "0 1 3 -1\n1 0 2 -1\n2 1 3 -1\n3 0 2 -1\n", "weight,u,v\n7,0,1\n4,1,2\n2,2,3\n5,3,0\n",
          "graph TD\n 0 --- 1\n 1 --- 2\n 2 --- 3\n 3 --- 0\n"})
        EXPECT_EQ(edges_in(text), "4: 0-1 0-3 1-2 2-3") << text;
    for (const char* const text :
         {"0,1,2\nA,B,8\nB,C,2\n", ",0,1,2\n0,A,B,5\n1,B,C,7\n", "   0  1\n0  A  B\n1  B  C\n"})
        EXPECT_EQ(edges_in(text), "3: A-B B-C") << text;
    EXPECT_EQ(edges_in("New York - Rome\nRome - Oslo\n"), "3: Oslo-Rome Rome-New York");
    EXPECT_EQ(edges_in("(0, 0): (0, 1), (1, 0)\n(0, 1): (0, 0)\n(1, 0): (0, 0)\n"),
              "3: (0,0)-(0,1) (0,0)-(1,0)");
    EXPECT_EQ(
        edges_in("[{\"source\":0,\"target\":1},\n{\"source\":0,\"target\":2}]\n").find("source"),
        std::string::npos);
}

TEST(GraphReader, TakesNoOtherLayoutForAnEdgeList) {
    for (const char* const text :
         {"{0: [(1, 2)], 1: [(0, 2), (2, 7)], 2: [(1, 7)]}\n", "{'A': {'B': 2}, 'B': {'A': 2}}\n",
          "A: B:2, D:4, E:5\nB: A:2, C:4\nC: B:4, F:1\nD: A:4\nE: A:5, F:3\nF: C:1, E:3\n",
          "e1 A C\ne2 B C\ne3 B D\n", "1,2,50\n,3,70\n3,4,90\n4,1,20\n",
          "node,next\nA,C\nB,\"C,D\"\nC,\"A,B\"\nD,B\n", "4 3\n1 3\n2 3\n2 4\n1 4\n",
          "2 1 3\n2 0 2\n2 1 3\n2 0 2\n", "4 4\n2 4\n1 3\n2 4\n1 3\n",
          "0,9999,3,9999\n9999,0,4,5\n3,4,0,9999\n9999,5,9999,0\n"})
        EXPECT_TRUE(edges_in(text).starts_with("in.txt")) << text << edges_in(text);
}

TEST(GraphReader, SizesAddTheVerticesThatHaveNoEdge) {
    EXPECT_EQ(edges_in("7 6\n1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n").substr(0, 2), "7:");
    EXPECT_EQ(edges_in("3\n0 1 2\n1 0\n2 0\n"), "3: 0-1 0-2");
    EXPECT_EQ(edges_in("3\n3\n0 1\n1 2\n0 2\n"), "3: 0-1 0-2 1-2");
    EXPECT_EQ(edges_in("%%MatrixMarket matrix\n4 4 2\n2 1\n3 2\n"), "4: 1-2 2-3");
}

TEST(GraphReader, TheFlagsSettleADoubt) {
    const std::string sizes_or_edge = "4 3\n1 2\n2 3\n1 4\n";
    EXPECT_EQ(edges_in(sizes_or_edge, {.header = true}), "4: 1-2 1-4 2-3");
    EXPECT_EQ(edges_in(sizes_or_edge, {.header = false}), "4: 1-2 1-4 2-3 3-4");
    EXPECT_EQ(edges_in("ash elm\nfir oak\noak yew\n", {.header = false}),
              "5: ash-elm fir-oak oak-yew");
    const std::string weights_or_neighbours = "1 2 3\n2 3 4\n3 4 5\n4 5 1\n5 1 2\n";
    EXPECT_TRUE(mentions(edges_in(weights_or_neighbours), "--graph-format"));
    EXPECT_EQ(edges_in(weights_or_neighbours, {GraphFormat::edges}), "5: 1-2 1-5 2-3 3-4 4-5");
    EXPECT_EQ(graph_in(weights_or_neighbours, {GraphFormat::adjacency}).board.graph()->edges.size(),
              10U);
    EXPECT_TRUE(mentions(edges_in("1 2\n", {GraphFormat::dimacs}), "not in the format"));
    EXPECT_TRUE(mentions(edges_in("DQc\n", {.header = true}), "--header is for"));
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
             {"DQc\nDQc\n", "several graphs"},
             {"DQc\nDQ\n", "line 2"},
             {"1 2\n2 3 4\n3 4\n4 5\n", "line 2: each line"},
             {"1 2\n1 3\n2 3\n3", "line 4: each line"},
             {"4 3\n1 2\n2 3\n1 4\n", "give --graph-format, or --header"},
             {"4 5\n1 2\n2 3\n1 4\n1 3\n3 4\n", "--header yes or no"},
             {"4 5 7\n1 2 9\n2 3 30\n1 4 8\n1 3 6\n3 4 20\n", "--header yes or no"},
             {"1 6 5\n2 7 2\n3 7 4\n4 6 3\n5 7 5\n", "not plain which two cells"},
             {"towns:\nAa: Bb\nBb: Aa, Cc\nCc: Bb, Dd\nDd: Cc\n", "--header yes or no"},
             {"4 7\n1 2\n2 3\n1 4\n1 3\n", "line 1: this could be an edge, a header, or sizes"},
             {"Graph 3\n1 2\n2 3\n3 1\n", "line 1: this could be an edge or a title"},
             {"1 2\n2 3\n3 1\nTotal 3\n", "line 4: this could be an edge or a closing line"},
             {"1 2\n2 3\n3 1\n0 0\n", "line 4: this could be an edge or a closing line"},
             {"from,to\na,b\n#N/A,c\nb,c\n", "line 3: '#N/A' is a spreadsheet's error"},
             {"a,b\n,c\nb,c\n", "line 2: a cell that should name a vertex is empty"},
             {"0 1 1\n0 0 1\n1 0 0\n", "directed"},
             {"1: 2 3\n2: 1 3\n3: 2\n", "directed"},
             {"a 1 2\na 2 3\n", "this is an arc"},
             {"1-2, 2-3, 3-1\n", "not plain which two cells"},
             {"1 A\n2 B\n#\n1 2\n", "line 3: a lone #"},
             {"source,target\n", "no edge follows"},
             {"1 → 2\n", "this is an arc"},
             {"Source,Target,Type\na,b,Directed\nb,c,Directed\n", "this is an arc"},
             {"ash elm\nelm fir\nfir Ash\nash oak\n", "could be one vertex or two"},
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
