// Gives the datapath to each stream in turn, for one clock. It shows the core that stream's beat
// and control word, so the rest of the core is written as if there were one stream.
module rabbit_turns #(
    parameter int Streams = 1,
    parameter int BeatBytes = 16,
    parameter int ControlBits = 1,
    parameter int TurnBits = Streams > 1 ? $clog2(Streams) : 1
) (
    input  logic                           clk_i,
    input  logic                           rst_ni,
    input  logic                           active_i,
    input  logic [            Streams-1:0] abort_i,
    input  logic [          5*Streams-1:0] opcode_i,
    input  logic [            Streams-1:0] req_valid_i,
    output logic [            Streams-1:0] req_ready_o,
    input  logic [8*BeatBytes*Streams-1:0] req_data_i,
    input  logic [          5*Streams-1:0] req_bytes_i,
    input  logic [            Streams-1:0] req_first_i,
    input  logic [            Streams-1:0] req_last_i,

    output logic [   TurnBits-1:0] turn_o,
    output logic [            4:0] opcode_o,
    input  logic                   ready_i,
    output logic                   take_o,
    output logic [8*BeatBytes-1:0] data_o,
    output logic [            4:0] beat_o,     // its number in the job, which stops past a state's
    output logic                   last_o,
    output logic                   empty_o,
    output logic                   refused_o,  // it ends a key, IV or state of the wrong length
    output logic [ControlBits-1:0] control_o,  // zero after an abort or a reset
    input  logic [ControlBits-1:0] control_i   // for this stream's next turn
);
  localparam int StateBytes = 68;
  localparam int CountBits = $clog2(StateBytes / BeatBytes + 2);

  logic [TurnBits-1:0] turn_q;
  (* mem2reg *) logic [CountBits-1:0] beats_q[Streams];
  (* mem2reg *) logic [ControlBits-1:0] control_q[Streams];
  logic [CountBits-1:0] beat;
  logic [4:0] bytes;
  logic [7:0] length, wanted;

  assign turn_o = Streams > 1 ? turn_q : '0;
  assign req_ready_o = Streams'(ready_i) << turn_o;
  assign take_o = ready_i && req_valid_i[turn_o];
  assign data_o = req_data_i[8*BeatBytes*turn_o+:8*BeatBytes];
  assign last_o = req_last_i[turn_o];
  assign control_o = control_q[turn_o];

  always_comb begin
    {opcode_o, bytes} = {opcode_i[4:0], req_bytes_i[4:0]};
    for (int n = 1; n < Streams; n++) begin
      if (turn_o == TurnBits'(n)) {opcode_o, bytes} = {opcode_i[5*n+:5], req_bytes_i[5*n+:5]};
    end
  end

  assign empty_o = bytes == '0;
  assign beat = req_first_i[turn_o] ? '0 : beats_q[turn_o];
  assign beat_o = 5'(beat);
  assign length = 8'(beat) * 8'(BeatBytes) + 8'(bytes);
  assign wanted = opcode_o == cvp_regs::OpcodeKey ? 8'd16 :
      opcode_o == cvp_regs::OpcodeIv ? 8'd8 : 8'(StateBytes);
  assign refused_o = last_o && opcode_o < cvp_regs::OpcodeEncrypt && length != wanted;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) turn_q <= '0;
    else if (active_i) turn_q <= turn_q == TurnBits'(Streams - 1) ? '0 : turn_q + 1'b1;

    for (int n = 0; n < Streams; n++) begin
      if (turn_o == TurnBits'(n)) begin
        control_q[n] <= control_i;
        if (take_o) beats_q[n] <= beat == '1 ? beat : beat + 1'b1;
      end
      if (!rst_ni || abort_i[n]) control_q[n] <= '0;
    end
  end
endmodule
